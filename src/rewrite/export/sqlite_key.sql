-- A cell as the text by which keys match: trimmed, and with 5.0 as 5. Only quote() gives every digit
-- of a fraction.
CASE typeof(@cell@) WHEN 'integer' THEN CAST(@cell@ AS TEXT) WHEN 'blob' THEN '\x' || lower(hex(@cell@)) ELSE (
  SELECT CASE WHEN k GLOB '*.0*' AND rtrim(k, '0') = CAST(k AS INTEGER) || '.' AND abs(k) < 1e18
    THEN CAST(CAST(k AS INTEGER) AS TEXT) ELSE NULLIF(k, '') END
  FROM (SELECT iif(typeof(@cell@) = 'real', quote(@cell@), @text@) AS k)) END
