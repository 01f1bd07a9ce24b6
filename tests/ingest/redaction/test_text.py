"""What is found in a text, and what becomes of the text around it."""

import json
import re
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_debugger.ingest.redaction import finder
from agent_debugger.ingest.redaction.choices import rules_for
from agent_debugger.ingest.redaction.detectors import DETECTORS
from agent_debugger.ingest.redaction.finder import Finder
from agent_debugger.ingest.redaction.redactor import Redactor
from agent_debugger.model.errors import Invalid

BUILT_IN = Finder(rules_for(list(DETECTORS)))
# Made up, and put together here so that no scanner takes this file for a leak.
RANDOM = "Zq8vT3mK1xW7pL5nB2cR9dF4"
PEM = f"-----BEGIN RSA PRIVATE {'KEY'}-----\n{RANDOM * 2}\n{RANDOM}=="


def redact(text, *choices, key=b"key"):
    return Redactor(Finder(rules_for(choices)) if choices else BUILT_IN, key).text(text)


def shape(text, *choices):
    return re.sub(r":[0-9a-f]{12}\]", "]", redact(text, *choices))


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("email", "Write to «first.last+tag@mail.example.co.uk»."),
        ("email", "<«o'hara@example.org»>, or not"),
        ("email", "email='«jörg@bücher.example»'"),
        ("email", "请写信给«desk@example.cn»谢谢"),
        ("email", r"repr('To:\n«desk@example.org»\n')"),
        ("email", "/find?to=«desk%40example.org»&page=2"),
        ("phone", "Ring «+44 20 7946 0958», or not"),
        ("phone", "«+14155550123»"),
        ("phone", "«+49 (0)30 5550-1234»."),
        ("phone", "at «(415) 555-0123» today"),
        ("phone", "«1-800-555-0199»"),
        ("phone", "«415.555.0123»"),
        ("phone", "«020 7946 0958»"),
        ("phone", "«06.12.34.56.78»"),
        ("phone", "My phone number is «4155550123»."),
        ("phone", "Call me on «555-0123»"),
        ("card", "«4111111111111111»"),
        ("card", "In 2024 «4111 1111 1111 1111» 12/27"),
        ("card", "«5555-5555-5555-4444»."),
        ("card", "«3782 822463 10005»"),
        ("card", "card no. «1234 5678 9012 3456»"),
        ("card", "CVV: «123»"),
        ("secret", f"key «sk-proj-{RANDOM}_{RANDOM}» failed"),
        ("secret", f"«ghp_{RANDOM}»"),
        ("secret", f"«xoxb-1234567890-{RANDOM}»"),
        ("secret", f"«AKIA{'Q7' * 8}»"),
        ("secret", f"«adb_0123456789ab_{'5e' * 24}»"),
        ("secret", f"«eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}»"),
        ("secret", f"«{PEM}\n-----END RSA PRIVATE KEY-----»\nDone."),
        ("secret", f"Cut off: «{PEM}»"),
        ("secret", f"Authorization: Bearer «{RANDOM}»"),
        ("secret", "Authorization: Basic «YWRtaW46c2VzYW1l»"),
        ("secret", "postgres://app:«p4ss»@db:5432/shop"),
        ("secret", "postgres://app@shop:«p4ss»@db:5432/shop"),
        ("secret", f"export AWS_SECRET_ACCESS_KEY=«{RANDOM}/{RANDOM}»\n"),
        ("secret", f"https://models.example/v1?key=«{RANDOM}»&alt=sse"),
        ("secret", "{'password': '«correct horse»'}"),
        ("secret", "Password: «swordfish»\nUser: admin"),
        ("secret", "My password is «hunter2»."),
        ("secret", f"\x1b[1m«sk-{RANDOM}»\x1b[0m"),
        ("card", r"'\x1b[33m«4111111111111111»\x1b[0m'"),
        ("card", "**CVV:** «123»"),
        ("phone", "<phone>«4155550123»</phone>"),
        ("phone", "«415-555-0123x204»"),
        ("secret", "**Password:** «hunter2» (new)"),
        ("secret", f"**API key**: `«{RANDOM}»`"),
        ("secret", "<password>«hunter2»</password>"),
        ("secret", "login(password=b'«hunter2»')"),
        ("secret", "DB_PASSWORD=«a(b)&3c»\nDB_USER=app"),
        ("secret", "Server=db;Uid=sa;Pwd=«hunter2»;"),
        ("secret", f"AZURE_OPENAI_KEY=«{RANDOM}»"),
        ("secret", "curl -s -u admin:«hunter2» localhost"),
        ("secret", "{'Cookie': '«sid=1»'}"),
        ("secret", "Cookie: «sid=1; theme=dark»\nHost: a"),
        ("secret", "password: «MySecretPassword»"),
        ("secret", f"FB_PAGE_TOKEN=«{RANDOM}»"),
        ("secret", "docker run -e POSTGRES_PASSWORD=«mysecretpassword» -d postgres"),
        ("secret", "MYSQL_PASSWORD: «my_secret_pw»\nMYSQL_USER: app"),
        ("secret", "env:\n  - name: DB_PASSWORD\n    value: «hunter2»\n  - name: MODE\n    value: fast"),
        ("secret", f"env:\n  - name: API_KEY\n    value: «{RANDOM}»"),
        ("secret", "[{'name': 'password', 'value': '«correct horse»'}]"),
        ("secret", '<input name="password" value="«hunter2»">'),
        ("secret", '[{"Name": "DB_PASSWORD", "Type": "String", "Value": "«hunter2»"}, {"Value": "fast"}]'),
        ("secret", f'{{"name": "Authorization", "value": "Token «{RANDOM}»"}}'),
        ("secret", '{"element": "Password textbox", "ref": "e3", "text": "«hunter2»"}'),
        ("secret", r'{"selector": "input[name=\"password\"]", "value": "«hunter2»"}'),
        ("phone", '{"field": "phone", "value": "«4155550123»"}'),
        ("phone", "«0049 30 5550 1234»"),
        ("phone", "Ring «0044 (0)20 7946 0958»."),
        ("phone", "«0049-30-5550-1234»"),
        ("card", "«4111.1111.1111.1111»"),
        ("card", '{"name": "trace_id", "value": "«4111111111111111»"}'),
        ("secret", '{"name": "password", "label": "Your login", "attrs": {"ids": []}, "value": "«hunter2»"}'),
        ("secret", 'Action Input: {"selector": "#password", "text": "«hunter2»"}'),
        ("secret", "{'Name': '/prod/db/password', 'Type': 'SecureString', 'Value': '«hunter2»'}"),
        ("secret", '<input name="password" type="password" value="«hunter2»">'),
        ("secret", "- name: DB_PASSWORD\n  value: «Xy7&k(2;zQ9»\n"),
        ("secret", "- name: DB_PASSWORD\n  value: |\n    «hunter2»\n"),
        ("secret", "- name: DB_PASSWORD\n  value: «my_secret_pw»\n"),
        ("secret", f"const pageToken = '«{RANDOM}»'"),
    ],
)
def test_a_value_is_found_and_nothing_around_it(kind, text):
    sent = re.sub("[«»]", "", text)
    assert shape(sent) == re.sub("(?s)«.*»", f"[{kind}]", text)
    assert redact(redact(sent)) == redact(sent)


@pytest.mark.parametrize(
    "text",
    [
        "git@github.com:team/repo.git react@18.2.0 logo@2x.png\n+@pytest.mark.slow",
        "2026-03-01T12:00:00+01:00, 01-03-2026 12:00, 1772366400000, 1772366400000000000",
        "+37.7749295, -122.4194155, 0.4111111111111111, 1e+100000000, 192.168.100.1234",
        "550e8400-e29b-41d4-a716-446655440000 00000000-0123-4567-8901-234567890123",
        "Order 4111111111111112 of 4155550123 items, ISBN 0-306-40615-2, ZIP 02134-1234",
        "hf_hub_download_url_v2(sk-learn-is-a-library), the bearer of news, Basic arithmetic",
        "def login(password: str, token=None): api_key = os.environ['KEY']; secret = settings.secret",
        "Invalid password: please try again. PASSWORD=${DB_PASSWORD} api_key='<your key>'",
        '{"tests_pass": "yes", "qa_pass": 1, "PWD": "/srv/app", "sort": "SORT_KEY=created_at_then_by_name"}',
        '{"token": "the", "time_to_first_token": 0.12345678, "max_tokens": 4111111111111111}',
        '{"password": {"type": "string", "description": "The password"}, "hotel": "1234567"}',
        '[{"name": "reset_password", "text": "Sent"}, {"name": "password", "type": "string"}, {"value": "fast"}]',
        "- name: DB_PASSWORD\n  valueFrom: {secretKeyRef: db}\n- name: MODE\n  value: fast",
        "connect(password=db_password, secret=secret); {password: newPassword}; password: SecretStr",
        "DB_PASSWORD=settings.password; password = PasswordField(); DB_PASSWORD=OTHER_PASSWORD",
        f'{{"next_page_token": "{RANDOM}", "NextToken": "{RANDOM}", "url": "/files?pageToken={RANDOM}"}}',
        f"{{'continuationToken': '{RANDOM}'}} <NextToken>{RANDOM}</NextToken>",
        '[{"name": "Mobile", "value": 1250000}, {"name": "tests_pass", "value": "PASS"}]',
        '[{"name": "time_to_first_token", "value": "1234.5ms"}, {"label": "Reset password", "value": "reset"}]',
        '{"name": "password", "default": {"value": "fast"}}',
        "update(MAIL_PASSWORD=mail_password), mask 0011 0101 1100, INV 0012 20240115",
        "0010 2030, 17 0049 3055 5012 3456, 4111.1111.1111.1112",
    ],
)
def test_what_only_looks_like_one_is_left(text):
    assert redact(text) == text


def test_a_label_spares_no_number():
    assert shape('{"label": "Usage", "value": 4111111111111111}') == '{"label": "Usage", "value": "[card]"}'


def test_a_long_value_made_of_names_is_judged():
    assert shape(f"password={'key' * 300_000}1") == "password=[secret]"


def test_json_is_read_by_its_names_and_keeps_its_spelling():
    text = '{"a@example.org" : 59.90, "phones": [4155550123], "cvv": 123, "auth": {"password": "\\"x"}, "n": NaN}'
    assert shape(text) == (
        '{"[email]" : 59.90, "phones": ["[phone]"], "cvv": "[card]", "auth": {"password": "[secret]"}, "n": NaN}'
    )


def test_a_value_has_one_placeholder_for_one_key():
    placeholder = redact("desk@example.org")
    spellings = ["DESK@example.org", '"desk\\u0040example.org"', quote(quote("desk@example.org"))]
    assert all(placeholder in redact(each) for each in spellings)
    assert redact("4111 1111 1111 1111") in redact('{"n": 4111111111111111}')
    assert redact(f"Bearer {RANDOM}") in redact(json.dumps({"authorization": f"Bearer {RANDOM}"}))
    assert placeholder not in (redact("desk2@example.org"), redact("desk@example.org", key=b"other"))


@pytest.mark.parametrize(
    ("pattern", "text", "result"),
    [
        (r"ACME-\d+", "See ACME-12.", "See [redacted]."),
        (r"order (?P<Order>\d+)", "order 77 and 78", "order [order] and 78"),
        (
            r"^\d{6}$",
            '{"id": "123456", "n": 654321, "x": "a123456"}',
            '{"id": "[redacted]", "n": "[redacted]", "x": "a123456"}',
        ),
        (r"CORP\\\w+", r"by CORP\tim", "by [redacted]"),
        (r'a".*', '["a", "a\\"b"]', '["a", "[redacted]"]'),
        (r"(?i)köln", json.dumps(["KÖLN"]), '["[redacted]"]'),
        ("(a+)+$", "a" * 100_000 + "!", "a" * 100_000 + "!"),
    ],
    ids=lambda value: value[:20],
)
def test_a_pattern_of_the_user(pattern, text, result):
    assert shape(text, pattern) == result


def test_a_pattern_that_gives_up_leaves_a_marked_gap_and_no_value(monkeypatch):
    monkeypatch.setattr(finder, "MAX_MATCHES", 2)
    assert shape("1 2 3 4 end", r"\d") == "[redacted] [redacted] [unchecked]"
    monkeypatch.setattr(finder, "_SPARE_SECONDS", -1)
    assert shape("See aaa end", "a+b|a") == "See [unchecked]"


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ("emails", "`email`"),
        ("Credit card", "`card`"),
        ("email, phone", "each by itself"),
        ("(open", "missing )"),
        (r"(?<=id=)\d+", "name it"),
        (r"\d*", "nothing"),
        (" ", "nothing"),
        ("x" * 2001, "2,000"),
        (r"\pL{1000}", "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_choice_is_refused_with_its_cause(choice, cause):
    with pytest.raises(Invalid, match=re.escape(cause)):
        rules_for(["email", choice])


VALUES = ["desk@example.org", "+44 20 7946 0958", "4111 1111 1111 1111", f"sk-{RANDOM}"]
filler = st.text(st.sampled_from('ab"\\\n/%é😀{}[]:, '), max_size=6)
sentences = st.builds("{} {} {}".format, filler, st.sampled_from([*VALUES, "plain"]), filler)
documents = st.recursive(
    sentences | st.integers(0, 999) | st.none(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(sentences, inner, max_size=3)
        | st.builds(lambda value, in_ascii: json.dumps([value], ensure_ascii=in_ascii), inner, st.booleans())
    ),
    max_leaves=6,
)


@given(documents, st.booleans())
def test_json_at_any_depth_changes_in_its_values_alone(document, in_ascii):
    text = expected = json.dumps(document, ensure_ascii=in_ascii)
    for value in VALUES:
        expected = expected.replace(value, redact(value))
    assert opened(redact(text)) == opened(expected)
    assert redact(redact(text)) == redact(text)


def opened(value):
    if isinstance(value, dict):
        return {key: opened(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(opened, value))
    try:
        return opened(json.loads(value))
    except (ValueError, TypeError):
        return value


@given(st.lists(st.binary(max_size=4) | st.sampled_from([b"\\", b"\\ud83d", b"%25", b"%C3", b'"', b"[", b"\\u00e9"])))
def test_any_bytes_around_a_value_are_kept(pieces):
    around = b"".join(pieces)
    redacted = Redactor(BUILT_IN, b"key").raw(b"%s desk@example.org %s" % (around, around))
    assert redacted == b"%s %s %s" % (around, redact("desk@example.org").encode(), around)
