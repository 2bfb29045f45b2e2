-- A cell as a Julian day. Most databases hold plain ISO 8601, which is many times faster to read.
-- Of a second, only three decimals count.
CASE WHEN @cell@ IS NULL THEN NULL ELSE coalesce((SELECT julianday(iso)
    FROM (SELECT replace(substr(@cell@, 1, 23), 'T', ' ') AS iso)
    WHERE typeof(@cell@) = 'text' AND iso GLOB '[12]???-*' AND ltrim(substr(@cell@, 24), '0123456789') IN ('', 'Z')
      AND iso IN (date(iso, '+0 days'), datetime(iso, '+0 days'), datetime(iso, '+0 days') || 'Z',
        strftime('%Y-%m-%d %H:%M:%f', iso, '+0 days'))),
  @moment@) END
