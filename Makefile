.PHONY: build test lint generate bench ci dist

VERSION ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= linux-amd64 linux-arm64 darwin-arm64 windows-amd64

build:
	go build -o pounce ./cmd/pounce

test:
	go test ./...

lint:
	golangci-lint run

generate:
	go generate ./...

bench: build
	./pounce bench

ci:
	.ci/run

# Without cgo, one machine builds them all, and they need no C library.
dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		name=pounce-$(VERSION)-$$platform; \
		CGO_ENABLED=0 GOOS=$${platform%-*} GOARCH=$${platform#*-} \
			go build -trimpath -buildvcs=true -ldflags=-w -o dist/$$name/ ./cmd/pounce; \
		cp -R README.md CHANGELOG.md CONTRIBUTING.md LICENSE docs dist/$$name; \
		case $$platform in \
		windows-*) (cd dist && zip -qr $$name.zip $$name) ;; \
		*) tar -C dist -czf dist/$$name.tar.gz $$name ;; \
		esac; \
		rm -r dist/$$name; \
	done
	cd dist && sha256sum pounce-* >SHA256SUMS
