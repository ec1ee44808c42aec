"""Typesetters, site generators, and linters of prose and of data."""

from rashomon.evidence.toolchains.model import BUILD, COUNTS, EMPTY, FAIL, LINT, PASS, Line, Tool, Toolchain

_TEX = ("pdflatex", "xelatex", "lualatex", "latex", "latexmk", "tectonic")

TOOLCHAIN = Toolchain(
    "documents",
    commands=(
        *(Tool(words, BUILD, operands="", inert="-c -C", name="latex") for words in _TEX),
        *(Tool(words, BUILD, operands="") for words in (
            "typst compile", "quarto render", "mkdocs build", "mdbook build", "sphinx-build", "hugo", "jekyll build",
            "zola build",
        )),
        *(Tool(words, LINT, valued="-c --config") for words in (
            "markdownlint", "markdownlint-cli2", "yamllint", "sqlfluff lint", "buf lint",
        )),
    ),
    formatters="dprint taplo",
    results=(
        Line("latex", BUILD, PASS, "Output written on ", r"Output written on \S+ \(\d+ page"),
        Line("latex", BUILD, PASS, "Latexmk: All", r"Latexmk: All targets \(.{1,200}\) are up-to-date"),
        Line("latex", BUILD, FAIL, "! ",
             r"! (?:LaTeX Error|Package \w+ Error|Emergency stop|Undefined control sequence|Missing \S+ inserted|"
             r" ==> Fatal error)"),
        Line("latex", BUILD, FAIL, "Latexmk: Errors", r"Latexmk: Errors, so I did not complete"),
        Line("latex", BUILD, EMPTY, "No pages of output", r"No pages of output\.$"),
    ),
    own_results=(
        Line("markdownlint-cli2", LINT, COUNTS, "Summary: ", r"Summary: (?P<failed>\d+) (?:error|issue)"),
    ),
    logging="latex",
    prose_names={LINT: "markdownlint yamllint", BUILD: "pdflatex xelatex lualatex latexmk"},
)  # fmt: skip
