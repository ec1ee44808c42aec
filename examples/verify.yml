# Copy this to .github/workflows/. It fails a pull request unless a receipt shows that the tests passed on its code.
# Set the repository variable RASHOMON_SOURCE to where rashomon comes from: git+URL@TAG, or a wheel.
# A receipt guards against mistakes, not against a forger, so keep running the tests in CI as well.
name: rashomon
on: pull_request
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash # with pipefail, so that tee does not hide the verdict
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }} # the default is a merge that nobody tested
          fetch-depth: 0
      - name: Install rashomon
        env:
          RASHOMON_SOURCE: ${{ vars.RASHOMON_SOURCE }}
        run: pipx install "${RASHOMON_SOURCE:?set this repository variable}"
      - name: Fetch the receipts
        run: git fetch origin '+refs/notes/rashomon*:refs/notes/rashomon*' # as a pattern, it may match nothing
      - name: Verify
        run: rashomon verify "origin/$GITHUB_BASE_REF..HEAD" --git-note --require tests --markdown | tee -a "$GITHUB_STEP_SUMMARY"
