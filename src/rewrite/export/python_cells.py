# The readers of cells for an exported function, which holds those that it needs. Blank lines in
# pairs part them, so each imports what it uses.


def text(cell: object, missing: "set[str]", lower: bool = True, plain: bool = True) -> "str | None":
    import re
    import unicodedata
    found = "" if cell is None else str(cell)
    if not isinstance(cell, str) and found.lower() in ("nan", "nat", "<na>"):
        return None
    if plain:
        found = re.sub(r"[^\S\t-\r\x1c-\x1f\x85]", " ", unicodedata.normalize("NFC", found))
    found = found.strip(" \t\r\n")
    if found.lower() in missing:
        return None
    return found.lower() if lower and found.lower() in ("true", "false") else found


def number(cell: object, unit: str, mark: str) -> float:
    import re
    import unicodedata
    if hasattr(cell, "total_seconds"):
        return float(cell.total_seconds())
    if not isinstance(cell, str):
        cell, mark = str(cell), "."
    given = "".join("$" if unicodedata.category(c) == "Sc" else c for c in cell.replace(unit, "$"))
    given = re.sub("[\u2212\u2013]", "-", unicodedata.normalize("NFKC", given)).strip()
    given = "".join(c for c in given if unicodedata.category(c) != "Cf")
    given = re.sub(r"(?<=\d)[.,]-+", "", given)
    for word in re.findall(r"[^\d\s()+,-]{1,5}", given):
        if f" {word} " in "@currencies@" or re.fullmatch(r"[A-Z]{1,3}\$", word):
            given = given.replace(word, "$")
    short = re.fullmatch(r"(.*\$.*\d)([kKMB])(\)?)", given)
    if short:
        scale = {"k": 1e3, "m": 1e6, "b": 1e9}[short[2].lower()]
        return round(number(short[1] + short[3], unit, mark) * scale, 2)
    digits = given.lstrip("+(- %$").rstrip(")- %$")
    sign = -1 if re.search("[-(]", given.replace(digits, "")) else 1
    parts = re.fullmatch(
        r"(?=[.,]?\d)((?!\d+[" + mark + r"]\d{3}(?:e|$))[1-9]\d{0,2}"
        r"(?:(?:,\d\d)*(?:,\d{3})+|(?:\.\d{3})+|(?:['\u2019 ]\d{3})+)|\d*)"
        r"(?:[.,](\d*))?(e[-+]?\d+)?", digits.lower(), re.ASCII)
    if parts:
        return sign * float(re.sub(r"\D", "", parts[1]) + "." + (parts[2] or "") + (parts[3] or ""))
    if digits.lower() in ("inf", "infinity", "\u221e"):
        return sign * float("inf")
    return 0.0 if not digits and "-" in given and re.search("[%$]", given) else float("nan")


def time(cell: object) -> "str | None":
    import re
    parts = re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?(?:[.,](\d*))?"
                         r"\s*(?:([ap])\.?m\.?)?", str(cell).strip().lower())
    if not parts or (parts[5] and not 1 <= int(parts[1]) <= 12):
        return None
    hour = int(parts[1]) % 12 + 12 * (parts[5] == "p") if parts[5] else int(parts[1])
    fraction = f".{parts[4] or '':0<3.3}".replace(".000", "")
    return f"{hour:02}:{parts[2]}:{parts[3] or '00'}{fraction}"


def date(cell: object, forms: "list[str]") -> "str | None":
    import re
    from datetime import datetime, timedelta
    part = r"(\d{1,4}(?![\d:])|[a-zäçéû]{3,}|q[1-4])(?:st|nd|rd|th)?"
    zones = {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8,
             "pdt": -7, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9}
    given = " ".join(re.sub("[_年月日년월일]", " ", str(cell).lower()).split())
    given = re.sub(r" (of|de|at|-)(?= )| uhr$|(?<=[-+]\d{4}) \(.*|(?<=[-+]\d\d:\d\d)\[.*",
                   "", given)
    given = re.sub(r"^([a-z]+ [a-z]+ \d+) (\d+:.*) (\d{4})$", r"\1 \3 \2", given)
    given = re.sub(f"({'|'.join(zones)})$", lambda name: f"{zones[name[0]]:+}", given)
    for short_form, full_form in (
            (r"^(\d{8})t(\d\d)(\d\d)(\d\d)", r"\1t\2:\3:\4"),
            (r"^(\d{8})t(\d\d)(\d\d)", r"\1t\2:\3"), (r"(\d{4}):", r"\1 "),
            (r"^([a-zäçéû]+\.?-\d\d)$", r"1-\1"),
            (r"^(\d{4})(\d\d)(\d\d)(?!\d)", r"\1-\2-\3")):
        given = re.sub(short_form, full_form, given)
    found = re.fullmatch(
        rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+)?{part}[-/., ]*{part}(?:[-/., ]*{part}"
        r"(?:[t,. ]+(\d\d?:[\d:.,]+\s*(?:[ap]\.?m\.?)?) *"
        r"(?:z|utc|gmt)?(?:([-+])(\d\d?):?(\d\d)?)?)?)?", given)
    months = {"jan": 1, "jän": 1, "ene": 1, "gen": 1, "q1": 1, "feb": 2, "fév": 2,
              "fev": 2, "mar": 3, "mär": 3, "mrz": 3, "maa": 3, "mrt": 3, "apr": 4,
              "avr": 4, "abr": 4, "q2": 4, "may": 5, "mai": 5, "mag": 5, "mei": 5,
              "jun": 6, "juin": 6, "giu": 6, "jul": 7, "juil": 7, "lug": 7, "q3": 7,
              "aug": 8, "aoû": 8, "ago": 8, "sep": 9, "set": 9, "oct": 10, "okt": 10,
              "ott": 10, "out": 10, "q4": 10, "nov": 11, "dec": 12, "dez": 12, "déc": 12,
              "dic": 12}
    for form in forms:
        if not found:
            break
        year, month, day = (found[form.index(letter) + 1] for letter in "ymd")
        short = found[3] and (form[2] == "y" or form == "ymd" and len(month) == 2)
        if not year or len(year) != 4 and not (len(year) == 2 and short) or len(day or "") > 2:
            continue
        try:
            start = datetime(int(year) if len(year) == 4 else (int(year) + 31) % 100 + 1969,
                             months.get(month[:4]) or months.get(month[:3]) or int(month),
                             int(day or 1))
            moment = datetime.fromisoformat(f"{start.date()} {time(found[4] or '0:00')}")
            zone = timedelta(hours=int(found[6] or 0), minutes=int(found[7] or 0))
            moment += zone if found[5] == "-" else -zone
        except (ValueError, OverflowError):
            continue
        return re.sub(r"( 00:00:00)?\.000$", "", moment.isoformat(" ", "milliseconds"))
    return None
