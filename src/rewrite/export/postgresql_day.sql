-- The day at the start of the text s. Each order of its parts p is tried, until one gives a real
-- day. A cast would be shorter, but fails the whole query on one bad cell.
(SELECT day
  FROM regexp_match(regexp_replace(regexp_replace(s, '^([a-z]+-\d\d)$', '1-\1'),
        '^(\d{4})(\d\d)(\d\d)(?!\d)', '\1-\2-\3'),
      '^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+)?(\d{1,4}(?!\d)|[a-z]{3,})(?:st|nd|rd|th)?'
      '[-/., ]*(\d{1,4}(?!\d)|[a-z]{3,})(?:st|nd|rd|th)?'
      '(?:[-/., ]*(\d{1,4})(?:[t,. ]+\d\d?:.*)?)?$' COLLATE "C") AS p,
    unnest(ARRAY[@forms@]) WITH ORDINALITY AS tried(form, rank),
    LATERAL (SELECT p[strpos(form, 'y')], p[strpos(form, 'm')], coalesce(p[strpos(form, 'd')], '1'))
      AS parts(yy, mm, dd),
    LATERAL (SELECT CASE WHEN yy ~ '^\d{4}$' THEN yy::int WHEN yy ~ '^\d\d$' AND p[3] IS NOT NULL
          AND (form LIKE '__y' OR form = 'ymd' AND length(mm) = 2) THEN (yy::int + 31) % 100 + 1969 END,
        CASE WHEN mm ~ '^\d\d?$' THEN mm::int
          ELSE strpos('   |jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|', '|' || left(mm, 3) || '|') / 4 END,
        CASE WHEN dd ~ '^\d\d?$' THEN dd::int END) AS numbers(y, m, d),
    LATERAL (SELECT DATE '2000-01-01' + make_interval(y - 2000, m - 1, 0, d - 1)) AS days(day)
  WHERE extract(month FROM day) = m AND extract(day FROM day) = d ORDER BY rank LIMIT 1)
