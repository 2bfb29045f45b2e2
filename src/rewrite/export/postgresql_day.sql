-- The day at the start of the text s. Each order of its parts p is tried, until one gives a real
-- day. A cast would be shorter, but fails the whole query on one bad cell.
(SELECT day
  FROM regexp_match(regexp_replace(regexp_replace(s, '^([a-zäçéû]+\.?-\d\d)$', '1-\1'),
        '^(\d{4})(\d\d)(\d\d)(?!\d)', '\1-\2-\3'),
      '^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+)?(\d{1,4}(?!\d)|[a-zäçéû]{3,}|q[1-4])(?:st|nd|rd|th)?'
      '[-/., ]*(\d{1,4}(?!\d)|[a-zäçéû]{3,}|q[1-4])(?:st|nd|rd|th)?'
      '(?:[-/., ]*(\d{1,4})(?:[t,. ]+\d\d?:.*)?)?$' COLLATE "C") AS p,
    CAST('{"jan": 1, "jän": 1, "ene": 1, "gen": 1, "q1": 1, "feb": 2, "fév": 2,
      "fev": 2, "mar": 3, "mär": 3, "mrz": 3, "maa": 3, "mrt": 3, "apr": 4,
      "avr": 4, "abr": 4, "q2": 4, "may": 5, "mai": 5, "mag": 5, "mei": 5,
      "jun": 6, "juin": 6, "giu": 6, "jul": 7, "juil": 7, "lug": 7, "q3": 7,
      "aug": 8, "aoû": 8, "ago": 8, "sep": 9, "set": 9, "oct": 10, "okt": 10,
      "ott": 10, "out": 10, "q4": 10, "nov": 11, "dec": 12, "dez": 12, "déc": 12,
      "dic": 12}' AS jsonb) AS months,
    unnest(ARRAY[@forms@]) WITH ORDINALITY AS tried(form, rank),
    LATERAL (SELECT p[strpos(form, 'y')], p[strpos(form, 'm')], coalesce(p[strpos(form, 'd')], '1'))
      AS parts(yy, mm, dd),
    LATERAL (SELECT CASE WHEN yy ~ '^\d{4}$' THEN yy::int WHEN yy ~ '^\d\d$' AND p[3] IS NOT NULL
          AND (form LIKE '__y' OR form = 'ymd' AND length(mm) = 2) THEN (yy::int + 31) % 100 + 1969 END,
        CASE WHEN mm ~ '^\d\d?$' THEN mm::int
          ELSE coalesce(months ->> left(mm, 4), months ->> left(mm, 3))::int END,
        CASE WHEN dd ~ '^\d\d?$' THEN dd::int END) AS numbers(y, m, d),
    LATERAL (SELECT DATE '2000-01-01' + make_interval(y - 2000, m - 1, 0, d - 1)) AS days(day)
  WHERE extract(month FROM day) = m AND extract(day FROM day) = d ORDER BY rank LIMIT 1)
