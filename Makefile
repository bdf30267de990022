GOLANGCI_LINT := v2.15.0
CLIENTS := @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0 @github/copilot@1.0.102

# A dynamically linked binary starts more slowly, and the gate starts on every tool call.
export CGO_ENABLED := 0

lint_tool := .tools/golangci-lint-$(GOLANGCI_LINT)/golangci-lint

.PHONY: build demo test lint e2e bench generate clients

build:
	go build -trimpath -o bin/harness ./cmd/harness

demo: build
	sh scripts/demo.sh "$(CURDIR)/bin"

test:
	go test ./...

lint: $(lint_tool)
	go vet -tags e2e ./...
	$(lint_tool) run

e2e: clients
	go test -tags e2e -count=1 ./e2e

bench:
	go test -run '^$$' -bench . -benchtime 3s ./bench

generate: build
	bin/harness schema >docs/harness.schema.json
	go test ./internal/host -run TestTheDocsTable -update

$(lint_tool):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT)

clients:
	@[ "$$(cat .tools/clients/installed 2>/dev/null)" = "$(CLIENTS)" ] || { \
		npm install --prefix .tools/clients --no-audit --no-fund --no-package-lock $(CLIENTS) && \
		echo "$(CLIENTS)" >.tools/clients/installed; }
