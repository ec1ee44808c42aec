"""Values under telling names go, and the code around them stays."""

import json
import random
import string

import pytest

from rashomon_store.redact import redact, redact_value

# Whatever stands at @ is a secret.
FIRM = [
    'API_KEY: str = "@"', 'const apiKey: string = "@";', 'const apiKey =\n  "@";', "const token = `@`",
    'password = b"@"',
    'password             = "@"', "DB_PASSWORD_PROD=@", "SUPABASE_SERVICE_ROLE_KEY=@",
    "- name: DB_PASSWORD\n  value: @",
    '- name: "API_TOKEN"\n  value: "@"', '{"name": "DB_PASSWORD", "value": "@"}', "<password>@</password>",
    '<add key="ApiKey" value="@"/>', '<string name="api_key">@</string>', "<key>Password</key>\n<string>@</string>",
    '<wsse:Password Type="text">@</wsse:Password>', "<password><![CDATA[@]]></password>", '<db password="@"/>',
    "API_KEY=${API_KEY:-@}", 'KEY="${DB_PASSWORD:=@}"', "ENV API_KEY @", "ARG NPM_TOKEN=@", "set -gx API_TOKEN @",
    "az x --client-secret @", "tool --api-key=@ run", "CREATE USER a WITH PASSWORD '@';", "Password: `@`",
    "**Password:** @", "create user a identified by '@';", "ALTER USER a IDENTIFIED WITH sha2 BY '@';",
    'const API_KEY: &str = "@";', 'var apiKey string = "@"', 'apiKey := "@"', 'char password[] = "@";',
    '#define API_KEY "@"', "'password' => '@',", 'os.environ["API_KEY"] = "@"', 'password = """@"""',
    "password: |\n  @", "spring.datasource.password=@", "password = @", "  password: @ # prod", '$env:API_KEY = "@"',
    "machine h login me password @", "requirepass @", "//registry.example/:_authToken=@", "API_KEY ?= @",
    "User(name=a, password=@)", "Here's the password: '@'", "    12\tDB_PASSWORD=@", "+API_KEY=@", "redis-cli -a @",
    "docker run -e DB_PASSWORD=@ app", "(export API_KEY=@)", "API_KEY=@&& npm test", 'variable = { secret = "@" }',
    'api_key: Optional[str] = "@"', "define('DB_PASSWORD', '@');", 'os.getenv("DB_PASSWORD", "@")',
    'user.setPassword("@")', "echo @ | docker login -u me --password-stdin", 'get(url, auth=("me", "@"))',
    'password = SecretStr("@")', 'process.env.JWT_SECRET || "@"', "the password is @", 'if password == "@":',
]  # fmt: skip
# These say less, so only a value that looks random is taken for a secret.
LOOSE = [
    "OPENAI_KEY=@", 'curl -H "x-api-key:@"', 'stripeKey = "@"', "Cookie: @", "https://maps.example/?key=@&q=1",
    "| API key | @ |", "vault login token @", 'TOKENS = ["@"]', "auth: @", 'SALT = "@"', "TOKEN_FOR_CI=@",
]  # fmt: skip
CODE = [
    "client.login(user=user, password=password)", "    password=password,", "    self.password = password",
    "    token = result", "    password = hashed", "connect(password=args.password, token=self._token)",
    "  apiKey: process.env.API_KEY,", "  password: string;", "  password: hashedPassword", "  token: AccessToken",
    "    token: Optional[str] = None", "    password: SecretStr", 'api_key = os.environ["API_KEY"]',
    'password = os.getenv("DB_PASSWORD")', 'password = input("Password: ")', "SECRET_KEY = settings.SECRET_KEY",
    'print("token: " + token + "!")', 'token = f"{prefix}-{suffix}"', "const token = `Bearer ${jwt}`",
    'ACCESS_TOKEN = "access_token"', 'errors = {password: "Password is required"}', "if (password1 != password2) {",
    "check(password=password1, again=password2)", "token: ${{ secrets.TOKEN }}", "  id-token: write",
    "credentials: 'include',", "PASSWORD_MIN_LENGTH = 12", "TOKEN_URL=https://id.example/oauth2/token",
    "GOOGLE_APPLICATION_CREDENTIALS=/etc/app/account.json", "TOKEN=`cat token.txt`", 'TOKEN="$(vault read x)"',
    'cache_key = "9f86d081884c7d659a2feaa0c55ad015"', "<li key={item.id}>", '<input type="password" name="password">',
    "<label for=\"password\">Password</label>", "    token = tokens[0]", "const token = await getToken();",
    "Done. PASS=1234 WARN=0", "test_password: FAILED", "src/token.py:12: error: bad", "git push origin fix-token:main",
    "ok  \texample/auth/token\t0.012s", "docker login --password-stdin < token.txt", "Token: `src/token.ts`",
    "--- PASS: TestParse/utf16_input2 (0.00s)", 'raise Error("set credential slot failed")',
    'echo "$PAT" | docker login --password-stdin', 'gh secret set DEPLOY --body "$VALUE"',
    "- Client secret: rotated", "let token: Token<'a> = next();", "    password = base64.b64decode(raw)",
    'grep -rn "API_KEY=" src; git commit -m "Tidy"', 'echo "token:" && pytest && echo "done"', "'token': token,",
]  # fmt: skip


def made_up(seed, alphabet=string.ascii_letters + string.digits, size=32):
    return "".join(random.Random(seed).choices(alphabet, k=size))


def values(shape):
    return [made_up(shape), made_up(shape, "0123456789abcdef"), made_up(shape, size=20)]


@pytest.mark.parametrize("shape", FIRM + LOOSE)
def test_the_value_goes_and_nothing_else(shape):
    for value in values(shape) + ["hunter22"] * (shape in FIRM):
        for around in (str, "before\n{}\nafter".format, lambda text: f"{text}\n".replace("\n", "\r\n"), json.dumps):
            if around is json.dumps and ('"""' in shape or "\t" in shape):
                continue
            shown = redact(around(shape.replace("@", value)))
            assert shown.replace(":password]", ":secret]") == around(shape.replace("@", "[REDACTED:secret]"))
            assert redact(shown) == shown


@pytest.mark.parametrize("value", ["*7fQx91", "$2b$10$N9qo8uLO", "%k2!aa", "(a;b&c)", "two words", "pa$$word", "it's"])
def test_a_quoted_password_may_hold_anything(value):
    assert redact(f'DB_PASSWORD="{value}"') == 'DB_PASSWORD="[REDACTED:secret]"'


@pytest.mark.parametrize("line", CODE)
def test_code_and_results_stay(line):
    assert redact(line) == line
    assert redact(f"a\n{line}\nb") == f"a\n{line}\nb"


def test_a_name_and_a_value_in_fields_of_their_own():
    assert "hunter22" not in str(redact_value([{"name": "DB_PASSWORD", "value": "hunter22"}], 100))
    assert redact_value({"name": "PORT", "value": "8080"}, 100) == {"name": "PORT", "value": "8080"}


def test_a_known_prefix_needs_a_random_rest():
    assert redact(f"use dop_v1_{made_up(1, '0123456789abcdef', 64)}.") == "use [REDACTED:api-key]."
    for name in (
        "re_export_everything_from_here",
        f"toolu_{made_up(2)}",
        f"dist/sk-{made_up(3, size=8)}-chunk-vendor.js",
    ):
        assert redact(name) == name
