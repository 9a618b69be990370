# The shell in which the manual's commands run, all but the tutorial's.

# A page's own stand-ins come first.
PATH=$PWD/bin:$CLONE/cmd/cli/testdata/manual/bin:$PATH

# pounce checks a command's flags as they were written, and then runs it at a small size.
pounce() {
	local help size args=()
	help=$(command pounce "$@" --help) || return
	while (($#)); do
		case $1 in
		--population | --generations | --repeats | --runs) shift ;;
		--count) args+=(--count 100) && shift ;;
		jit) args+=("$FASTEST_BACKEND") ;;
		training=*) args+=(training=500) ;;
		*) args+=("$1") ;;
		esac
		shift
	done
	for size in population=64 generations=2 repeats=1 runs=2; do
		if grep -q "^ *--${size%=*} " <<<"$help"; then
			args+=("--$size")
		fi
	done
	command pounce "${args[@]}"
}

# go is as it is in a module of the reader's. Elsewhere it is meant for the clone, and
# does not start the tests that it is a part of: it only finds those that are asked for.
go() {
	if [[ -f go.mod ]]; then
		command go "$@"
	elif [[ $1 == run && $2 == ./cmd/pounce ]]; then
		pounce "${@:3}"
	elif [[ $1 == test ]]; then
		find_tests "${@:2}"
	elif [[ $1 == install && $(command go env GOARCH) != $(command go env GOHOSTARCH) ]]; then
		command go -C "$CLONE" build -o "$PWD/installed/" "${@:2}" # under an emulator, Go refuses GOBIN
	else
		GOBIN=$PWD/installed command go -C "$CLONE" "$@"
	fi
}

find_tests() {
	local pattern= packages=() folders
	while (($#)); do
		case $1 in
		-run | -bench) [[ $2 == '^$' ]] || pattern=${2%%/*} ;;
		./*) packages+=("$1") ;;
		esac
		shift
	done
	folders=$(command go -C "$CLONE" list -f '{{.Dir}}' "${packages[@]}")
	grep -qrE --include='*_test.go' "^func (Test|Benchmark).*($pattern)" "$(head -n 1 <<<"$folders")"
}
