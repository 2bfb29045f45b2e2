-- A cell as the text by which keys match: trimmed, and with 5.0 as 5.
CASE WHEN typeof(@cell@) = 'integer' THEN CAST(@cell@ AS TEXT) ELSE (
  SELECT CASE WHEN rtrim(k, '0') GLOB '*[0-9].' AND rtrim(k, '0') NOT GLOB '?*[^0-9]*.' AND k GLOB '[-0-9]*'
    THEN substr(k, 1, instr(k, '.') - 1) ELSE NULLIF(k, '') END
  FROM (SELECT @text@ AS k)) END
