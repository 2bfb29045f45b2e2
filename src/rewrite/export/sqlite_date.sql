-- A cell as a Julian day. Most databases hold plain ISO 8601, which is many times faster to read.
CASE WHEN @cell@ IS NULL THEN NULL
  WHEN typeof(@cell@) = 'text' AND @cell@ GLOB '[12][0-9][0-9][0-9]-*'
    AND replace(@cell@, 'T', ' ') IN (date(@cell@, '+0 days'), datetime(@cell@, '+0 days'),
      strftime('%Y-%m-%d %H:%M:%f', @cell@, '+0 days')) THEN julianday(@cell@)
  ELSE @moment@ END
