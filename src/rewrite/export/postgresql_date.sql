-- A cell as a time stamp in UTC. A real day in plain ISO 8601 is safe to cast, and that is many
-- times faster. Of a second, only three decimals count.
(SELECT CASE WHEN iso IS NULL THEN NULL
    WHEN iso !~ '^[12]\d{3}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)'
      '(?:[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?(?:[-+](?:0\d|1[0-4]):[0-5]\d)?)?$' COLLATE "C"
    THEN @moment@
    WHEN substr(iso, 20) ~ '[-+]' THEN date_trunc('milliseconds', iso::timestamptz AT TIME ZONE 'UTC')
    ELSE left(iso, 23)::timestamp END
  FROM (SELECT to_jsonb(@cell@) #>> '{}' AS iso OFFSET 0) AS plain)
