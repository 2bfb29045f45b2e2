-- A cell as the text by which keys match: trimmed, and with 5.0 as 5.
CASE WHEN pg_typeof(@cell@) IN ('integer', 'bigint') THEN @cell@::text ELSE
  NULLIF(regexp_replace(@text@ COLLATE "C", '^(0|-?[1-9]\d{0,17})\.0+$', '\1'), '') END COLLATE "C"
