.PHONY: build test lint generate bench ci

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
