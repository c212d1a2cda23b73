"""Korean's two sets of numerals, the counters that follow them, and their English."""

import re

SINO_DIGITS = {digit: value for value, digit in enumerate("일이삼사오육칠팔구", 1)}
SINO_UNITS = {"십": 10, "백": 100, "천": 1000, "만": 10**4, "억": 10**8}
NATIVE_ONES = ("한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉")
NATIVE_TENS = ("열", "스물", "서른", "마흔", "쉰", "예순", "일흔", "여든", "아흔")
NATIVE_VALUES = (
    {word: value for value, word in enumerate(NATIVE_ONES, 1)}
    | {word: 10 * value for value, word in enumerate(NATIVE_TENS, 1)}
    | {"하나": 1, "둘": 2, "셋": 3, "넷": 4, "스무": 20}
)
# What a counter means after a number. Many only say what kind of thing is counted.
NATIVE_COUNTERS = {
    "시간": "hour", "시": "o'clock", "살": "year old", "달": "month", "번째": "", "번": "time",
    "개": "", "명": "", "사람": "people", "마리": "", "잔": "cup", "병": "bottle", "권": "",
    "장": "", "대": "", "그릇": "bowl", "조각": "piece", "켤레": "pair", "벌": "", "송이": "",
    "가지": "", "과목": "subject", "판": "", "곡": "song", "편": "", "봉지": "bag", "캔": "can",
}  # fmt: skip
SINO_COUNTERS = {
    "원": "won", "달러": "dollar", "엔": "yen", "유로": "euro", "년": "year", "개월": "month",
    "월": "", "주일": "week", "주": "week", "일": "day", "분": "minute", "초": "second",
    "학년": "year", "학기": "semester", "학점": "credit", "교시": "period", "층": "floor",
    "등": "place", "호선": "line", "호": "room", "번": "number", "점": "point", "도": "degree",
    "세": "year old", "인분": "serving", "퍼센트": "percent", "킬로미터": "kilometer",
    "미터": "meter", "킬로": "kilo", "페이지": "page", "쪽": "page",
}  # fmt: skip
COUNTERS = SINO_COUNTERS | NATIVE_COUNTERS
ORDINAL_COUNTERS = ("번째", "학년", "학기", "교시", "층", "등")

_DIGIT = r"(?:[일이삼사오육칠팔구]|[0-9]{1,4})"
_GROUP = rf"(?:{_DIGIT}?천 ?)?(?:{_DIGIT}?백 ?)?(?:{_DIGIT}?십 ?)?{_DIGIT}?"
SINO = re.compile(rf"(?:{_GROUP}억 ?)?(?:{_GROUP} ?만 ?)?{_GROUP}")
NATIVE = re.compile(
    rf"(?:(?:{'|'.join(NATIVE_TENS)}|스무) ?)?(?:{'|'.join(NATIVE_ONES)}|하나|둘|셋|넷)?"
)
DIGITS = re.compile(r"[0-9]+(?:[.,:-][0-9]+)*")
FIRST_CHARACTERS = {word[0] for word in (*SINO_DIGITS, *SINO_UNITS, *NATIVE_VALUES, *"0123456789")}

SMALL = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
ORDINALS = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
)  # fmt: skip
MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip


def numerals_at(text: str) -> list[tuple[str, dict[str, str]]]:
    """The numerals that a text may begin with, each with the counters that it can take."""
    if text[0] not in FIRST_CHARACTERS:
        return []
    kinds = (DIGITS, COUNTERS), (NATIVE, NATIVE_COUNTERS), (SINO, SINO_COUNTERS)
    found: dict[str, dict[str, str]] = {}
    for pattern, counters in kinds:
        numeral = match[0].strip() if (match := pattern.match(text)) else ""
        if pattern is SINO and len(numeral) > 1:
            counters = SINO_COUNTERS | COUNTERS  # large numbers count anything: 백 명
            if numeral.endswith("일"):  # which may be the counter of days
                found.setdefault(numeral[:-1].strip(), counters)
        if numeral and not text[len(numeral) :][:1].isdigit():
            found.setdefault(numeral, counters)
    return list(found.items())


def value_of(numeral: str) -> int | None:
    """스물세 is 23 and 3만 5천 is 35000. A decimal, a time or a telephone number has none."""
    if DIGITS.fullmatch(numeral):
        whole = re.fullmatch(r"[0-9]{1,15}|[0-9]{1,3}(,[0-9]{3}){1,4}", numeral)
        return int(numeral.replace(",", "")) if whole else None
    if NATIVE.fullmatch(numeral):
        return sum(NATIVE_VALUES[word] for word in re.findall("|".join(NATIVE_VALUES), numeral))
    total = group = digit = 0  # Korean counts in groups of four digits
    for sign in re.findall(r"[0-9]+|\S", numeral):
        if sign not in SINO_UNITS:
            digit = SINO_DIGITS.get(sign) or int(sign)
        elif SINO_UNITS[sign] < 10**4:
            group, digit = group + (digit or 1) * SINO_UNITS[sign], 0
        else:
            total, group, digit = total + (group + digit or 1) * SINO_UNITS[sign], 0, 0
    return total + group + digit


def in_english(numeral: str, counter: str = "") -> str:
    """Digits stay digits, and words become words up to ninety-nine."""
    value = value_of(numeral)
    if value is None:
        return numeral
    if counter == "월" and 1 <= value <= len(MONTHS):
        return MONTHS[value - 1]
    if counter in ORDINAL_COUNTERS:
        return ordinal(value)
    if DIGITS.fullmatch(numeral):
        return numeral
    return in_words(value) if value < 100 else str(value) if counter == "년" else f"{value:,}"


def in_words(value: int) -> str:
    """Below a hundred."""
    if value < len(SMALL):
        return SMALL[value]
    tens, ones = divmod(value, 10)
    return TENS[tens - 2] + (f"-{SMALL[ones]}" if ones else "")


def ordinal(value: int) -> str:
    if 1 <= value <= len(ORDINALS):
        return ORDINALS[value - 1]
    last = 0 if value % 100 in (11, 12, 13) else value % 10
    return f"{value}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(last, 'th') }"
