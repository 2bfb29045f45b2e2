-- A day, with the time of day at the end of a cell, as a time stamp in UTC. The parts of the time
-- c are its hour, minute, second, milliseconds, a or p, and its zone's name, hours and minutes.
(SELECT
    @day@
    + make_interval(mins => c[2]::int, secs => concat('0', c[3], '.', c[4])::float8, hours =>
      CASE c[5] WHEN 'a' THEN c[1]::int % 12 WHEN 'p' THEN c[1]::int % 12 + 12 ELSE c[1]::int END)
    - concat(coalesce(zones ->> c[6], c[7], '0'), ':', coalesce(c[8], '00'))::interval
  FROM rtrim(translate(lower(@text@), '_年月日년월일', '       ')) AS spaced,
    regexp_replace(spaced,
      ' (of|de|at|-)(?= )| uhr$|(?<=[-+]\d{4}) \(.*|(?<=[-+]\d\d:\d\d)\[.*', '', 'g') AS bare,
    regexp_replace(bare, '^([a-z]+ [a-z]+ +\d+) (\d+:.*) (\d{4})$', '\1 \3 \2') AS usual,
    regexp_replace(usual, '^(\d{8})t(\d\d)(\d\d)(\d\d)?', '\1t\2:\3:\4') AS expanded,
    regexp_replace(expanded, '(\d{4}):(?=\d\d?:)|:(?!\d)', '\1 ') AS s,
    CAST('{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
      "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9}' AS jsonb) AS zones,
    regexp_match(CASE WHEN s LIKE '%:%' THEN s ELSE '0:00' END,
      '(?:^|[t,. ])([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?(?:[.,](\d{0,3})\d*)? *'
      '(?:([ap])\.?m\.?)? *(?:([a-z]{2,3}t)|(?:z|utc|gmt)?(?:([-+]\d\d?):?([0-5]\d)?)?)$' COLLATE "C") AS c
  WHERE c[6] IS NULL OR c[6] = 'gmt' OR zones -> c[6] IS NOT NULL)
