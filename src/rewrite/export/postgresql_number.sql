-- A cell as a number. Of its text s, d is what lies between the signs and the currency, and p has
-- d's whole part, its fraction and its exponent. The lookahead settles whether 1,234 is a fraction.
CASE WHEN @cell@ IS NULL THEN NULL
  WHEN jsonb_typeof(to_jsonb(@cell@)) = 'number' THEN to_jsonb(@cell@)::numeric ELSE (
  SELECT CASE WHEN replace(s, d, '') ~ '[-(−–]' THEN -1 ELSE 1 END * CASE
    WHEN p IS NOT NULL THEN concat(translate(p[1], '.,''’ ', ''), '.', p[2], p[3])::numeric
      * CASE upper(scale) WHEN 'K' THEN 1e3 WHEN 'M' THEN 1e6 WHEN 'B' THEN 1e9 ELSE 1 END
    WHEN lower(d) IN ('inf', 'infinity', '∞') THEN 'Infinity'
    WHEN d = '' AND s ~ '[-−–]' AND s ~ '[%$€£¥₹]' THEN 0 END
  FROM regexp_replace(replace(@text@, @unit@, '$'),
      '(?<=\d)[.,]-+|[\u061c\u200b-\u200f\u202a-\u202e]', '', 'g') AS lettered,
    substring(lettered FROM '[^0-9 +(.,−–%-].*\d([kKMB])\)?$') AS scale,
    coalesce(CASE WHEN scale IS NOT NULL THEN rtrim(lettered, 'kKMB)') END, lettered) AS given,
    substring(given FROM '[^ 0-9()+,.''’−–-][^ 0-9()+,−–-]*') AS currency,
    coalesce(CASE WHEN currency ~ '^[A-Z]{0,3}[$¢-¥₠-⃀]$' COLLATE "C" OR strpos(
      '@currencies@',
      ' ' || currency || ' ') > 0 THEN replace(given, currency, '$') END, given) AS s,
    rtrim(ltrim(s, '+(-−– %$€£¥₹'), ')-−– %$€£¥₹') AS d,
    regexp_match(d, '^(?=[.,]?\d)((?![0-9]+[@mark@]\d{3}(?:[eE]|$))[1-9]\d{0,2}'
      '(?:(?:,\d\d)*(?:,\d{3})+|(?:\.\d{3})+|(?:[''’ ]\d{3})+)|\d*)'
      '(?:[.,](\d*))?([eE][-+]?\d{1,3})?$' COLLATE "C") AS p) END
