-- A day, with the time of day at the end of a cell, as a Julian day in UTC. Of the time c, hms is
-- the digits, `half` is any am or pm, and `zone` is an offset such as +0530.
(WITH lowered(s) AS (SELECT lower(@text@)),
  bare(s) AS (SELECT replace(replace(replace(replace(replace(CASE
    WHEN s GLOB '*[-+][0-9][0-9][0-9][0-9] (*' THEN substr(s, 1, instr(s, ' (') - 1)
    WHEN s GLOB '*[-+][0-9][0-9]:[0-9][0-9][[]*' THEN substr(s, 1, instr(s, '[') - 1)
    WHEN s GLOB '[a-z][a-z][a-z] [a-z]*:* [0-9][0-9][0-9][0-9]'
      THEN printf('%s %s %s', substr(s, 1, instr(s, ':') - 4), substr(s, -4),
        substr(s, instr(s, ':') - 2, length(s) - instr(s, ':') - 2))
    ELSE s END, ' of ', ' '), ' de ', ' '), ' at ', ' '), ' - ', ' '), ' uhr', '')
    FROM lowered LIMIT 1 OFFSET 0),
  spaced(s) AS (SELECT rtrim(replace(replace(replace(replace(replace(replace(replace(s,
    '_', ' '), '年', ' '), '月', ' '), '日', ' '), '년', ' '), '월', ' '), '일', ' '))
    FROM bare LIMIT 1 OFFSET 0),
  given(s) AS (SELECT CASE
    WHEN substr(s, 8, 8) GLOB '[0-9]t[0-9][0-9][0-9][0-9][0-9][0-9]'
      THEN printf('%.11s:%.2s:%s', s, substr(s, 12), substr(s, 14))
    WHEN substr(s, 8, 6) GLOB '[0-9]t[0-9][0-9][0-9][0-9]' THEN printf('%.11s:%s', s, substr(s, 12))
    WHEN substr(s, 1, instr(s, ':')) GLOB '*[0-9][0-9][0-9][0-9]:'
      THEN substr(s, 1, instr(s, ':') - 1) || ' ' || substr(s, instr(s, ':') + 1)
    ELSE s END FROM spaced LIMIT 1 OFFSET 0),
  timed(day, c) AS (SELECT
    @day@,
    CASE WHEN s GLOB '*:*'
      THEN substr(s, length(rtrim(substr(s, 1, instr(s, ':') - 1), '0123456789')) + 1)
      ELSE '00:00' END FROM given LIMIT 1 OFFSET 0),
  split(day, c, rest) AS (SELECT day, c, ltrim(c, '0123456789:.,') FROM timed),
  zoned(day, hms, half, zone) AS (SELECT day, substr(c, 1, length(c) - length(rest)),
    substr(replace(ltrim(rest), '.', ''), 1, 2),
    coalesce((SELECT printf('%+d', value) FROM json_each(
        '{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
        "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9}')
      WHERE replace(replace(replace(replace(rest, ' ', ''), '.', ''), 'am', ''), 'pm', '') = key),
    replace(ltrim(rest, ' .acgmptuz'), ':', '')) FROM split LIMIT 1 OFFSET 0)
  SELECT julianday(day || CASE WHEN hms GLOB '?:*' THEN ' 0' ELSE ' ' END
      || replace(substr(hms, 1, instr(hms, ':') + 9), ',', '.'), printf('%d minutes',
    720 * ((half = 'pm') - (half IN ('am', 'pm') AND hms GLOB '12:*'))
      - CASE WHEN length(zone) > 3 THEN zone / 100 * 60 + zone % 100 ELSE zone * 60 END))
  FROM zoned WHERE hms NOT GLOB '24*' AND (zone = '' OR zone GLOB '[-+][0-9]*'))
