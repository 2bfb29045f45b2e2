-- A day, with the time of day at the end of a cell, as a Julian day in UTC. Of the time c, hms is
-- the digits, `rest` has any am or pm, and `zone` is an offset such as +0530.
(WITH given(s) AS (SELECT lower(@text@)),
  timed(day, c) AS (SELECT
    @day@,
    CASE WHEN s GLOB '*:*'
      THEN substr(s, length(rtrim(substr(s, 1, instr(s, ':') - 1), '0123456789')) + 1)
      ELSE '00:00' END FROM given LIMIT 1 OFFSET 0),
  split(day, c, rest) AS (SELECT day, c, ltrim(c, '0123456789:.,') FROM timed),
  zoned(day, hms, rest, zone) AS (SELECT day, substr(c, 1, length(c) - length(rest)), rest,
    replace(ltrim(rest, ' .acgmptuz'), ':', '') FROM split LIMIT 1 OFFSET 0)
  SELECT julianday(day || CASE WHEN hms GLOB '?:*' THEN ' 0' ELSE ' ' END
      || replace(substr(hms, 1, instr(hms, ':') + 9), ',', '.'), printf('%d minutes',
    720 * ((rest GLOB '*p*m*') - (rest GLOB '*[ap]*m*' AND hms GLOB '12:*'))
      - CASE WHEN length(zone) > 3 THEN zone / 100 * 60 + zone % 100 ELSE zone * 60 END))
  FROM zoned WHERE hms NOT GLOB '24*' AND (zone = '' OR zone GLOB '[-+][0-9]*'))
