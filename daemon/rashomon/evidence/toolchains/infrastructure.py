"""Images, Nix, and linters of deployment files."""

from rashomon.evidence.toolchains.model import BUILD, FAIL, LINT, Line, Tool, Toolchain

TOOLCHAIN = Toolchain(
    "infrastructure",
    commands=(
        *(Tool(words, BUILD, operands="") for words in (
            "docker build", "docker buildx build", "docker compose build", "podman build", "nix build", "nix-build",
        )),
        *(Tool(words, LINT) for words in ("hadolint", "actionlint", "tflint", "helm lint", "ansible-lint")),
    ),
    formatters="nixfmt treefmt",
    results=(
        Line("docker", BUILD, FAIL, "ERROR: failed to", r"ERROR: failed to (?:solve|build)"),
    ),
    prose_names={LINT: "hadolint actionlint"},
    unstarted=("Cannot connect to the Docker daemon",),
)  # fmt: skip
