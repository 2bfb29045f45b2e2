-- A cell as a number. Of its text s, d is what lies between the signs and the currency, and n is d
-- with a decimal point and no marks between thousands. Comparing n with its cast tests its syntax.
CASE WHEN typeof(@cell@) IN ('integer', 'real', 'null') THEN @cell@ ELSE (
  WITH spaced(s) AS (SELECT replace(replace(replace(@text@,
    @unit@, '$'), '’', ' '), '''', ' ')),
  signed(s) AS (SELECT replace(replace(replace(replace(replace(replace(replace(s, '.--', ''), '.-', ''),
    ',--', ''), ',-', ''), char(8206), ''), char(8207), ''), char(1564), '') FROM spaced LIMIT 1 OFFSET 0),
  lettered(s, scale) AS (SELECT s, CASE WHEN s GLOB '*[^0-9 +(.,−–%-]*[0-9][kKMB]*'
    THEN instr('KMB', upper(substr(rtrim(s, ')'), -1))) ELSE 0 END FROM signed LIMIT 1 OFFSET 0),
  scaled(s) AS (SELECT CASE WHEN scale THEN rtrim(s, 'kKMB)') ELSE s END FROM lettered),
  named(s, c) AS (SELECT s, rtrim(ltrim(s, '0123456789+(-−– .,'), '0123456789)(-−– .,') FROM scaled),
  given(s) AS (SELECT CASE WHEN c = '' THEN s
    WHEN length(c) <= 4 AND ltrim(c, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ') GLOB '[$¢-¥₠-⃀]' THEN replace(s, c, '$')
    WHEN instr(words, ' ' || c || '. ') AND instr(s, c || '.') THEN replace(s, c || '.', '$')
    WHEN instr(words, ' ' || c || ' ') THEN replace(s, c, '$') ELSE s END
    FROM named, (SELECT '@currencies@' AS words) LIMIT 1 OFFSET 0),
  bare(s, d) AS (SELECT s, rtrim(ltrim(s, '+(-−– %$€£¥₹'), ')-−– %$€£¥₹') FROM given LIMIT 1 OFFSET 0),
  plain(s, d, n) AS (SELECT s, d, replace(CASE WHEN d GLOB '*@mark@???@mark@???*'
      OR d GLOB '*@other@*' AND d NOT GLOB '*@other@*[., ]*' AND (d NOT GLOB '[1-9]*@other@[0-9][0-9][0-9]'
        OR d GLOB '*[@mark@ ]*' OR instr(d, '@other@') > 4)
    THEN replace(replace(d, '@mark@', ''), '@other@', '.')
    ELSE replace(replace(d, '@other@', ''), '@mark@', '.') END, ' ', '') FROM bare LIMIT 1 OFFSET 0)
  SELECT CASE WHEN replace(s, d, '') GLOB '*[-(−–]*' THEN -1 ELSE 1 END * CASE
    WHEN CAST(n AS REAL) = n THEN CASE WHEN scale
      THEN round(CAST(n AS REAL) * CAST('1e' || (3 * scale) AS REAL), 2) ELSE CAST(n AS REAL) END
    WHEN lower(d) IN ('inf', 'infinity', '∞') THEN 9e999
    WHEN d = '' AND s GLOB '*[-−–]*' AND s GLOB '*[%$€£¥₹]*' THEN 0 END
  FROM plain, (SELECT scale FROM lettered)) END
