-- The day at the start of the text s, as YYYY-MM-DD. Its parts, and a 1 for a missing day of the
-- month, make the JSON array p. Each order of the parts is tried, until one gives a real day.
(WITH head(h) AS (SELECT CASE WHEN s GLOB '*:*'
    THEN rtrim(rtrim(substr(s, 1, instr(s, ':') - 1), '0123456789'), 't,. ') ELSE s END),
  parted(h) AS (SELECT replace(replace(replace(replace(CASE
    WHEN length(h) = 8 AND h NOT GLOB '*[^0-9]*'
      THEN printf('%.4s %.2s %s', h, substr(h, 5), substr(h, 7))
    WHEN h GLOB '[0-9][0-9][a-z][a-z][a-z][0-9]*'
      THEN printf('%.2s %.3s %s', h, substr(h, 3), substr(h, 6))
    WHEN h GLOB '[a-z]*[a-z.]-[0-9][0-9]' AND h NOT GLOB '*[^a-zäçéû.]*-*' THEN '1 ' || h
    WHEN h GLOB '[0-9][0-9][0-9][0-9]q[1-4]' THEN replace(h, 'q', ' q')
    WHEN substr(h, 1, 3) IN ('mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun')
      THEN ltrim(h, 'adefhimnorstuwy')
    ELSE h END, '-', ' '), '/', ' '), '.', ' '), ',', ' ') FROM head),
  parts(p) AS (SELECT '[' || replace(json_quote(trim(replace(h, '  ', ' ')) || ' 1'), ' ', '","')
    || ']' FROM parted LIMIT 1 OFFSET 0),
  tried(rank, form, size, y, m, d) AS (SELECT key, value, json_array_length(p),
    json_extract(p, printf('$[%d]', instr(value, 'y') - 1)),
    json_extract(p, printf('$[%d]', instr(value, 'm') - 1)),
    rtrim(json_extract(p, printf('$[%d]', instr(value, 'd') - 1)), 'dhnrst')
    FROM parts, json_each(json_array(@forms@)) WHERE json_array_length(p) IN (3, 4)),
  days(rank, day) AS (SELECT rank, printf('%04d-%02d-%02d',
      CASE length(y) WHEN 4 THEN y ELSE (y + 31) % 100 + 1969 END,
      CASE WHEN m GLOB '[0-9]' OR m GLOB '[0-9][0-9]' THEN m
        ELSE (SELECT value FROM json_each('{"jan": 1, "jän": 1, "ene": 1, "gen": 1, "q1": 1, "feb": 2, "fév": 2,
          "fev": 2, "mar": 3, "mär": 3, "mrz": 3, "maa": 3, "mrt": 3, "apr": 4,
          "avr": 4, "abr": 4, "q2": 4, "may": 5, "mai": 5, "mag": 5, "mei": 5,
          "jun": 6, "juin": 6, "giu": 6, "jul": 7, "juil": 7, "lug": 7, "q3": 7,
          "aug": 8, "aoû": 8, "ago": 8, "sep": 9, "set": 9, "oct": 10, "okt": 10,
          "ott": 10, "out": 10, "q4": 10, "nov": 11, "dec": 12, "dez": 12, "déc": 12,
          "dic": 12}')
          WHERE key IN (substr(m, 1, 3), substr(m, 1, 4))) END, d)
    FROM tried WHERE y || d NOT GLOB '*[^0-9]*' AND length(d) <= 2 AND (length(y) = 4
      OR length(y) = 2 AND size = 4 AND (form GLOB '??y' OR form = 'ymd' AND length(m) = 2)))
  SELECT day FROM days WHERE date(day, '+0 days') = day ORDER BY rank LIMIT 1)
