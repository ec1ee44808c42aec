"""Secrets that their own shape gives away. A new kind is one row of PATTERNS, or one of the prefixes."""

import re
from typing import NamedTuple


class Pattern(NamedTuple):
    name: str
    hints: tuple[str, ...]  # lower case; the regex runs only on lines that hold one or, with none, a long word
    # The whole match is replaced, or only its group "secret", or only the random words in its group "scattered".
    # With a group "random", it is replaced only if that looks so.
    regex: str
    example: tuple[str, ...]  # in pieces, so that secret scanners leave this file alone
    secret: int = -1  # which piece must not survive


_AFTER_ESCAPE = r"(?<=\\[nrt])"  # text that holds JSON or a script spells its line ends out
_START = rf"(?:(?<![A-Za-z0-9])|{_AFTER_ESCAPE})"
LINE_MARK = r"(?:[ +-]{0,8}\d{1,6}(?:[\t:→-]|\\t)|[ +-])?"  # as a diff, `cat -n` or `grep -n` puts before a line
_ARGUMENT = r"(?!\[REDACTED|[${%*])(?P<secret>(?>[^\s\"'`;&|<>()\\$]|\$(?!\()){4,1024}+)"
_KEY_BEGINS, _KEY_ENDS = (rf"-----{edge} [A-Z0-9 ]{{0,30}}PRIVATE KEY(?: BLOCK)?-----" for edge in ("BEGIN", "END"))
_BREAK = r"(?>\s|\\[nr]){1,40}+"
# How other services' keys start. Some are also how words start, so the rest has to look random.
_PREFIXES = """
    A3- ABSK AGE-SECRET-KEY- AIK_ AKCp AQ.Ab8 ATAT ATCT AstraCS: BBDC- CCDB1_ CCIPAT_ CCIPRJ_ CLOJARS_ EAAA EAAC EAAM
    EZAK EZTK FLWSECK GR1348941 HRKU- LTAI PMAK- PMAT- SG. SK SWMKEY- SWMTKN- api_live api_org_ apify_api_ apk_
    bedrock-api-key- bkaa_ bkua_ cfat_ cfut_ cmVmd cnvca cog_ csa_ csk- dapi dckr_ ddo_ ddp_ doo_v1_ dop_v1_ dor_v1_
    dp.pt. dp.st. dt0c01. duffel_ dvc_ essu_ eyJrIjoi figd_ fio-u- fm2_ fo1_ glagent- glc_ glcbt- gldt- glffct- glft-
    glimt- gloas- glptt- glrt- glsa_ glsoat- gsk_ hvb. hvs. ico- ion_ lin_api_ lip_ llx- lsv2_ mdb_sa_sk_ mercury_
    mergify_ mlsn. napi_ ntn_ nvapi- nyk_ ops_eyJ os_v2_ p8e- packagist_ pcsk_ pdl_ persona_ phx_ pina_ pnu_ polar_
    pplx- prf_ pscale_ pul- r8_ ramp_sec_ rdme_ re_ rnd_ rootly_ rpa_ rubygems_ samsara_api_ sb_secret_ sbp_ sgp_
    sha256~ shippo_ shpat_ shpca_ shppa_ shpss_ sk- sk_ sntrys_ sntryu_ sq0atp- sq0csp- tgp_v1_ tk-us- tskey- tss_ ucat_
    unkey_ vca_ vci_ vck_ vcp_ vcr_ vtwn_ waka_ wandb_v1_ xai- xkeysib- xnd_ zpka_
"""

PATTERNS = (
    Pattern(
        "private-key",
        ("private key",),
        rf"{_KEY_BEGINS}(?:(?>{_BREAK}{LINE_MARK}[A-Za-z0-9+/=]++){{1,400}}+{_BREAK}{LINE_MARK}{_KEY_ENDS}"
        rf"|(?>{_BREAK}{LINE_MARK}[A-Za-z0-9+/=]{{16,}}+)++(?!(?>[^-]|-(?!----)){{0,16000}}+{_KEY_ENDS}))",
        ("-----BEGIN RSA PRIV", "ATE KEY-----\n", "MIIEowIBAAKCAQEA7bq4kYh2vN8sLw0ZcXr5"),
    ),
    Pattern(
        "private-key",  # with more than the key between its ends, such as headers, quotes or commands
        ("private key",),
        rf"{_KEY_BEGINS}(?P<scattered>(?>[^-]|-(?!----)){{0,16000}}+)(?:{_KEY_ENDS})?",
        (
            '"-----BEGIN PRIV',
            'ATE KEY-----" +\n"',
            "Lw0ZcXr5MIIEowIBAAKCAQEA7bq4kYh2vN8s",
            '" +\n"-----END PRIVATE KEY-----"',
        ),
        secret=2,
    ),
    Pattern(
        "private-key",  # the end of one, as `tail` leaves it
        ("private key",),
        rf"(?:(?<![^\s\"'])|{_AFTER_ESCAPE})(?>{LINE_MARK}[A-Za-z0-9+/=]{{4,76}}+(?:\r?\n|(?:\\r)?\\n)){{1,100}}+"
        rf"{LINE_MARK}{_KEY_ENDS}",
        ("", "kYh2vN8sLw0ZcXr5MIIEowIBAAKCAQEA7bq4\n-----END PRIVATE KEY-----"),
    ),
    Pattern("anthropic-key", ("sk-ant-",), _START + r"sk-ant-[\w-]{16,}+", ("sk-ant-", "api03-Zq81hTn4Lw0cXr5vB7mK")),
    Pattern(
        "openai-key",
        ("sk-",),
        _START + r"sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{16,}+|[A-Za-z0-9]{20,}+[\w-]*+)",
        ("sk-", "proj-Hn4Lw0cXr5vB7mKZq81hT2yD"),
    ),
    Pattern(
        "github-token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"(?:gh[pousr]_[A-Za-z0-9]{20,}+|github_pat_\w{20,}+)",
        ("ghp_", "Lw0cXr5vB7mKZq81hT2yDHn4aP9sE3uJ6fGi"),
    ),
    Pattern("gitlab-token", ("glpat-",), r"glpat-[\w-]{20,}+", ("glpat-", "Xr5vB7mKZq81hT2yDHn4")),
    Pattern("aws-key", ("akia", "asia"), _START + r"A[KS]IA[A-Z0-9]{16}(?![A-Z0-9])", ("AKIA", "Q7ZX4M2PLW9RT5VB")),
    Pattern(
        "google-key",
        ("aiza", "ya29.", "gocspx-"),
        _START + r"(?:AIza[\w-]{30,}+|ya29\.[\w.-]{20,}+|GOCSPX-[\w-]{20,}+)",
        ("AIza", "SyB7mKZq81hT2yDHn4aP9sE3uJ6fGiLw0cX"),
    ),
    Pattern(
        "slack-token",
        ("xox", "xapp-", "hooks.slack.com"),
        r"(?:xox[a-z]-[\w-]{10,}+|xapp-\d-[\w-]{10,}+"
        r"|(?<=hooks\.slack\.com/)(?:services|workflows|triggers)/[\w/]{20,}+)",
        ("xoxb-", "2048163264-Zq81hT2yDHn4aP9s"),
    ),
    Pattern(
        "stripe-key",
        ("k_live_", "k_test_", "whsec_"),
        _START + r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}+",
        ("sk_live_", "T2yDHn4aP9sE3uJ6fGiLw0cX"),
    ),
    Pattern(
        "package-token",
        ("npm_", "pypi-age", "hf_"),
        _START + r"(?:npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,}+|hf_[A-Za-z0-9]{30,}+)",
        ("npm_", "aP9sE3uJ6fGiLw0cXr5vB7mKZq81hT2yDHn4"),
    ),
    Pattern(
        "api-key",
        (),
        rf"(?:(?<![\w+/.-])|{_AFTER_ESCAPE})(?=[\w.:~+/-]{{24}})"
        rf"(?:{'|'.join(map(re.escape, _PREFIXES.split()))})(?P<random>(?>[\w+/=-]|\.(?=[\w-]{{6}})){{16,}}+)(?!\.\w)",
        ("gsk_", "Zq81hT2yDHn4aP9sE3uJ6fGiLw0cXr5vB7mK"),
    ),
    Pattern(
        "api-key",  # Azure's, Terraform's and Telegram's have their mark in the middle
        ("q~", ".atlasv1.", ":aa"),
        r"(?:[\w~.]{3}\dQ~[\w~.-]{31,34}|\w{14}\.atlasv1\.[\w=-]{60,}+|\d{8,10}:AA[\w-]{33})(?![\w-])",
        ("Xr58Q~", "vB7mKZq81hT2yDHn4aP9sE3uJ6fGiLw0cX"),
    ),
    Pattern(
        "jwt",
        ("eyj",),
        rf"(?:(?<![\w-])|{_AFTER_ESCAPE})" r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+",
        ("eyJhbGciOiJIUzI1NiJ9.", "eyJzdWIiOiI0MiJ9.", "Hn4aP9sE3uJ6fGiLw0cXr5"),
    ),
    Pattern(
        "bearer-token",
        ("bearer ", "authorization"),
        r"(?i:authorization[\"']?[:=] {0,4}[\"']?(?:bearer|basic|token) {1,4}"
        r"|bearer {1,4}(?=[\w~+-]{0,64}\d|[\w~+-]{20}))"
        r"(?P<secret>[\w.~+/=-]{8,}+)",
        ("curl -H 'Authorization: Bearer ", "uJ6fGiLw0cXr5vB7"),
    ),
    Pattern(
        "password",  # in a URL
        ("://",),
        r"://[^\s:/@\"']{0,128}+:(?!\[REDACTED|\$)"
        r"(?P<secret>(?:(?!&&)[^\s/\"'`|]){1,256}|(?!\d{1,5}/)[^\s@\"'`|;&]{1,256}+)(?=@[\w\[])",
        ("postgres://app:", "s3cr@t-Horse", "@db.example/app"),
        secret=1,
    ),
    Pattern(
        "secret",  # in a webhook's or a signed URL
        ("/webhook", "sig=", "signature="),
        r"(?:discord(?:app)?\.com/api/webhooks/\d{1,24}/|office\.com/webhookb2/|[?&](?i:sig|x-(?:amz|goog)-signature)=)"
        r"(?P<secret>[\w%@/+=-]{20,}+)",
        ("https://files.example/a?sig=", "fGiLw0cXr5vB7mKZq81hT2yD%3D"),
    ),
    Pattern(
        "secret",
        ("curl ",),
        rf"curl(?: [^\n]{{0,200}}?)? (?:-u ?|--user[ =])[\"']?[\w.@-]{{1,64}}:{_ARGUMENT}",
        ("curl -u deploy:", "Tr0ub4dor-3"),
    ),
    Pattern(
        "password",  # for programs whose own way of taking one is well known
        ("mysql", "mariadb", " login ", "sshpass", "redis-cli", "mongo"),
        r"(?:(?:mysql\w{0,8}|mariadb)(?: [^\n|;&]{0,200}?)? -p|sshpass -p ?|redis-cli(?: [^\n|;&]{0,200}?)? -a "
        r"|(?:(?:docker|podman|az) login|\bmongo(?:sh|dump|restore))(?: [^\n|;&]{0,200}?)? -p )"
        rf"[\"']?(?!-){_ARGUMENT}",
        ("mysql -u app -p", "Qu1ckBr0wnOtter"),
    ),
    Pattern(
        "password",  # an HTTP client's pair of user and password
        ("auth",),
        rf"(?:auth ?= ?|(?:Basic|Digest)Auth)\(\\?[\"'][\w.@-]{{1,64}}\\?[\"'], ?\\?[\"']{_ARGUMENT}",
        ('auth=("deploy", "', "Tr0ub4dor-3"),
    ),
    Pattern(
        "secret",
        ("gh secret set",),
        rf"gh secret set(?: [^\n|;&]{{0,200}}?)? (?:-b ?|--body[ =])[\"']?{_ARGUMENT}",
        ("gh secret set DEPLOY --body ", "Tr0ub4dor-3"),
    ),
    Pattern(
        "password",
        ("--password-stdin",),
        rf"echo (?:-n )?(?:\\?[\"'])?{_ARGUMENT}(?=(?:\\?[\"'])? ?\|[^\n|;&]{{0,200}}? --password-stdin)",
        ("echo ", "Tr0ub4dor-3", " | docker login --password-stdin"),
        1,
    ),
)
