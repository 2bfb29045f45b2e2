-- A day, with the time of day at the end of a cell, as a time stamp in UTC. The parts of the time
-- c are its hour, minute, second, milliseconds, a or p, and the hours and minutes of its zone.
(SELECT
    @day@
    + make_interval(mins => c[2]::int, secs => concat('0', c[3], '.', c[4])::float8, hours =>
      CASE c[5] WHEN 'a' THEN c[1]::int % 12 WHEN 'p' THEN c[1]::int % 12 + 12 ELSE c[1]::int END)
    - concat(coalesce(c[6], '0'), ':', coalesce(c[7], '00'))::interval
  FROM lower(@text@) AS s,
    regexp_match(CASE WHEN s LIKE '%:%' THEN s ELSE '0:00' END,
      '(?:^|[t,. ])([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?(?:[.,](\d{0,3})\d*)? *'
      '(?:([ap])\.?m\.?)? *(?:z|utc|gmt)?(?:([-+]\d\d?):?([0-5]\d)?)?$' COLLATE "C") AS c)
