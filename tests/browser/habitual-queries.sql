-- Queries of the kind that a model writes unprompted, one to a line. The tables are in test_sql.py.
-- Rows, groups and joins
SELECT * FROM shops
FROM shops LIMIT 5
SELECT id FROM shops WHERE id < 0
SELECT count(*), count(kind), count(DISTINCT kind) FROM shops
SELECT kind, count(*) n, count(sales) known, sum(sales), avg(staff), max(opened), bool_or(open) FROM shops GROUP BY ALL ORDER BY kind NULLS LAST;
SELECT s.id, staff // 3, staff / 3, "Größe m²" FROM shops s JOIN "kinds 2" USING (kind) ORDER BY 1 -- by id
SELECT k.kind, count(s.id) FROM "kinds 2" k LEFT JOIN shops s ON s.kind = k.kind AND s.sales > 850 GROUP BY 1 ORDER BY 1
SELECT kind, sum(sales) total FROM shops GROUP BY kind HAVING total > 1000 ORDER BY total DESC
SELECT DISTINCT kind FROM shops ORDER BY kind
SELECT DISTINCT ON (kind) kind, id FROM shops ORDER BY kind, sales DESC NULLS LAST
SELECT * EXCLUDE (seen, opened) REPLACE (round(sales) AS sales) FROM shops ORDER BY id
SELECT min(COLUMNS('s(ales|taff)')) FROM shops
SELECT id, id FROM shops ORDER BY 1 LIMIT 3 OFFSET 2
WITH big AS (SELECT * FROM shops WHERE sales > (SELECT avg(sales) FROM shops)) SELECT kind, count(*) FROM big GROUP BY 1 ORDER BY 1
SELECT id FROM shops s WHERE EXISTS (SELECT 1 FROM orders o WHERE o.shop = s.id) ORDER BY id
SELECT id FROM shops WHERE id NOT IN (SELECT shop FROM orders) ORDER BY id DESC
SELECT id FROM shops UNION SELECT shop FROM orders EXCEPT SELECT 3 ORDER BY 1
SELECT kind, open, count(*) FROM shops GROUP BY ROLLUP (kind, open) ORDER BY ALL
PIVOT shops ON open USING sum(staff) GROUP BY kind ORDER BY kind
UNPIVOT (SELECT id, sales, staff::DOUBLE AS staff FROM shops) ON sales, staff INTO NAME what VALUE amount ORDER BY id, what
SELECT * FROM (VALUES (1, 'a'), (2, NULL)) AS t(n, s)
WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 5) SELECT n FROM c
SELECT column_name, column_type FROM (DESCRIBE shops)
SELECT column_name, min, max, count FROM (SUMMARIZE SELECT id, staff, kind FROM shops)
SELECT i, i * i FROM range(5000) t(i) WHERE i % 2 = 0 ORDER BY i DESC
-- Statistics and windows
SELECT median(sales), quantile_cont(sales, 0.9), stddev(sales), var_pop(staff), corr(sales, staff) FROM shops
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY sales), regr_slope(sales, staff) FROM shops
SELECT arg_max(id, sales), min_by(kind, opened), first(id ORDER BY sales) FROM shops
SELECT count(*) FILTER (WHERE open), count_if(sales > 400), sum(CASE WHEN open THEN 1 ELSE 0 END) FROM shops
SELECT kind, round(100.0 * count(*) / sum(count(*)) OVER (), 1) FROM shops GROUP BY 1 ORDER BY 1
SELECT id, rank() OVER (PARTITION BY kind ORDER BY sales DESC), 1.50, [id, staff]::TEXT FROM shops ORDER BY id
SELECT id, sales - lag(sales) OVER (ORDER BY id), avg(sales) OVER (ORDER BY id ROWS 2 PRECEDING) FROM shops ORDER BY id
SELECT id, ntile(4) OVER (ORDER BY sales, id), percent_rank() OVER (ORDER BY sales) FROM shops ORDER BY id
SELECT kind, id FROM shops QUALIFY row_number() OVER (PARTITION BY kind ORDER BY sales DESC, id) <= 2 ORDER BY ALL
SELECT floor(sales / 100) * 100 AS band, count(*) FROM shops GROUP BY band ORDER BY band
SELECT id, sales / nullif(staff, 0), greatest(sales, 0), abs(sales), ln(staff + 1), power(staff, 2), -staff % 7 FROM shops ORDER BY id
SELECT 6371 * acos(sin(radians(48.1)) * sin(radians(52.5)) + cos(radians(48.1)) * cos(radians(52.5)) * cos(radians(1.8)))
-- Text
SELECT upper(kind), length(kind), substr(kind, 2, 2), left(kind, 1), trim(' ' || kind), strip_accents(kind) FROM shops ORDER BY id
SELECT id FROM shops WHERE kind ILIKE '%CAF%' OR kind LIKE 'it''s%' ORDER BY id
SELECT regexp_extract(kind, '[a-z]+'), regexp_replace(kind, '\s', '_', 'g'), regexp_matches(kind, '^c') FROM shops ORDER BY id
SELECT lpad(id::VARCHAR, 5, '0'), concat_ws('-', id, kind), printf('%.1f', sales), format('{:,}', id * 1000) FROM shops ORDER BY id
SELECT kind, string_agg(id::TEXT, ', ' ORDER BY id), list(staff ORDER BY id)[1:3] FROM shops GROUP BY 1 ORDER BY 1
SELECT split_part(kind, ' ', 2), coalesce(kind, ''), nullif(kind, 'café') FROM shops ORDER BY id
SELECT '' AS nothing, NULL AS missing, '' IS NULL
SELECT unnest(string_split('a,,b', ','))
SELECT kind FROM "kinds 2" ORDER BY kind COLLATE NOCASE
SELECT try_cast(kind AS INTEGER), CAST(sales AS INTEGER), '12.5'::DOUBLE, open::INT FROM shops ORDER BY id
SELECT levenshtein(id::TEXT, '12'), list_transform([1, 2], lambda x: x + id), {'a': id}.a FROM shops ORDER BY id
-- Digits
SELECT ref::BIGINT FROM orders ORDER BY id
SELECT count(DISTINCT ref::BIGINT), max(ref::BIGINT) - min(ref::BIGINT), sum(ref::BIGINT) FROM orders
SELECT unnest([1, NULL, 9007199254740993, -9223372036854775807])
SELECT 12345678901234567.89::DECIMAL(20, 2), 0.1::DECIMAL(38, 10), 2::HUGEINT ** 70
SELECT sum(sales::DECIMAL(10, 2)), 0.1 + 0.2, 1e300, 7 / 2, 7 // 2 FROM shops
SELECT 170141183460469231731687303715884105727::HUGEINT, 18446744073709551615::UBIGINT
-- Dates
SELECT year(opened) y, opened + 1, date_trunc('month', seen), seen, staff || ' people' FROM shops WHERE sales IS NULL OR NOT open ORDER BY id
SELECT strftime(opened, '%Y-%m'), monthname(opened), dayname(opened), extract(dow FROM opened), quarter(opened), week(opened) FROM shops ORDER BY id
SELECT date_part('hour', seen), seen::DATE, seen::TIME, epoch(seen), epoch_ms(seen) FROM shops ORDER BY id
SELECT id FROM shops WHERE opened BETWEEN '1990-01-01' AND DATE '1999-12-31' ORDER BY id
SELECT opened - DATE '1965-01-01', date_diff('month', opened, DATE '2025-01-01'), datediff('year', opened, seen), last_day(opened) FROM shops ORDER BY id
SELECT opened + INTERVAL 1 MONTH, seen - INTERVAL '90 minutes', date_add(opened, INTERVAL (staff) DAY) FROM shops ORDER BY id
SELECT strptime('03/04/2021', '%d/%m/%Y'), make_date(2020, 2, 29), try_strptime('x', '%Y'), epoch_ms(1700000000123)
SELECT time_bucket(INTERVAL 6 HOUR, seen), age(TIMESTAMP '2030-01-01', seen) FROM shops ORDER BY id
SELECT * FROM generate_series(DATE '2024-01-01', DATE '2024-06-01', INTERVAL 1 MONTH)
-- The present, in ways that do not depend on it
SELECT current_date = now()::DATE, today() = current_date, current_timestamp::DATE = current_date, typeof(current_date)
SELECT count(*) FROM shops WHERE seen > now() - INTERVAL 30 DAY
SELECT count(*) FROM shops WHERE opened < current_date - INTERVAL '1 month' AND opened <= current_date - 7
SELECT date_diff('day', opened, now()) - date_diff('day', DATE '2026-01-01', now()) FROM shops ORDER BY id
SELECT (current_date - opened) - (current_date - DATE '2026-01-01') FROM shops ORDER BY id
SELECT year(now()) = year(current_date), extract(month FROM current_timestamp) = month(today()), strftime(now(), '%Y-%m-%d') = current_date::TEXT
SELECT date_trunc('year', now()) <= now(), date_trunc('day', current_timestamp) = current_date, epoch(now()) > 1e9
SELECT count(*) FROM shops WHERE age(now(), seen) > INTERVAL 1 DAY AND now() - seen > INTERVAL 1 DAY
SELECT count(*) FROM shops WHERE age(opened) > INTERVAL 1 DAY AND opened < localtimestamp AND current_time IS NOT NULL
SELECT count(*) FROM generate_series(now() - INTERVAL 6 DAY, now(), INTERVAL 1 DAY)
-- Time zones
SELECT to_timestamp(stamp), year(to_timestamp(stamp)), to_timestamp(stamp)::DATE, hour(to_timestamp(stamp)) FROM orders ORDER BY id
SELECT date_trunc('month', to_timestamp(stamp)) m, count(*) FROM orders GROUP BY m ORDER BY m
SELECT strftime(to_timestamp(stamp), '%d %b %Y'), CAST(to_timestamp(stamp) AS DATE), to_timestamp(stamp) + INTERVAL 1 DAY FROM orders ORDER BY id
SELECT to_timestamp(stamp) AT TIME ZONE 'America/New_York' FROM orders ORDER BY id
SELECT seen AT TIME ZONE 'UTC' AT TIME ZONE 'Asia/Kolkata' FROM shops ORDER BY id
SELECT seen AT TIME ZONE 'Europe/Berlin', timezone('Australia/Sydney', seen) FROM shops ORDER BY id
SELECT (to_timestamp(stamp) AT TIME ZONE zone)::DATE, hour(timezone(zone, to_timestamp(stamp))) FROM orders ORDER BY id
SELECT (to_timestamp(stamp) - INTERVAL 5 HOUR) AT TIME ZONE 'Asia/Tokyo', (to_timestamp(stamp) + INTERVAL 1 DAY) AT TIME ZONE 'Asia/Tokyo', id - 1, -id + 2.5 FROM orders ORDER BY id
SELECT time_bucket(INTERVAL 1 HOUR, to_timestamp(stamp)) AT TIME ZONE 'Asia/Tokyo' h, count(*) + 1 FROM orders GROUP BY h ORDER BY h
SELECT date_trunc('day', to_timestamp(stamp)) AT TIME ZONE 'Asia/Tokyo', date_trunc('day', to_timestamp(stamp) AT TIME ZONE 'Asia/Tokyo') FROM orders ORDER BY id
SELECT (seen + INTERVAL 1 HOUR) AT TIME ZONE 'America/Sao_Paulo', opened - 1, seen - seen, seen::TIME + INTERVAL 1 HOUR FROM shops ORDER BY id
SELECT max(to_timestamp(stamp)) AT TIME ZONE 'Pacific/Auckland', sum(id) - count(*) FROM orders
SELECT max(seen) AT TIME ZONE 'UTC' AT TIME ZONE 'Asia/Tokyo', (max(seen) - INTERVAL 1 DAY) AT TIME ZONE 'Asia/Tokyo', max(seen) - min(seen), max(opened) + 1 FROM shops
SELECT (max(to_timestamp(stamp)) + INTERVAL 1 DAY) AT TIME ZONE 'Asia/Tokyo', count(*) + count(id) + sum(id) + 1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 + 9 FROM orders
SELECT to_timestamp(stamp) AT TIME ZONE 'CET', stamp - lag(stamp) OVER (ORDER BY id), id + NULL, INTERVAL (id + 1) DAY, (SELECT max(id) - o.id FROM orders) FROM orders o ORDER BY id
SELECT date_diff('hour', now() AT TIME ZONE 'UTC', now() AT TIME ZONE 'Asia/Tokyo')
SELECT unnest([TIMESTAMP '2024-03-31 02:30', TIMESTAMP '2024-10-27 02:30', TIMESTAMP '2024-10-27 03:30']) AT TIME ZONE 'Europe/Paris'
SELECT TIMESTAMPTZ '2024-03-01 00:30:00+13' AT TIME ZONE 'UTC', day('2024-03-01T00:30:00+13:00'::TIMESTAMPTZ), 'a::timestamptz'
SELECT CAST(seen AS TIMESTAMP WITH TIME ZONE) AT TIME ZONE 'US/Pacific', seen::TIMESTAMPTZ::DATE FROM shops ORDER BY id
-- JSON
SELECT info->>'name', info->>'$.address.city', info->'address'->>'city' FROM orders ORDER BY id
SELECT info->'name', info->'tags', info->'tags'->0, info->'address', info->'none' FROM orders ORDER BY id
SELECT json_extract(info, '$.price'), json_extract_string(info, '$.tags[1]'), json_extract_string(info, '$.tags[#-1]'), json_extract(info, '/tags/0') FROM orders ORDER BY id
SELECT sum((info->>'price')::DOUBLE), max(CAST(json_extract(info, '$.price') AS DOUBLE)) FROM orders
SELECT info->>'$.address.city' AS city, count(*) FROM orders WHERE (info->>'gift') = 'true' GROUP BY 1 ORDER BY 1
SELECT o.id FROM orders o WHERE id > 3 AND o.info->>'gift' = 'true' AND info->'address'->>'city' <> 'Lima' ORDER BY 1
SELECT json_array_length(info->'tags'), json_array_length(info, '$.tags'), json_keys(info), json_type(info, '$.price') FROM orders ORDER BY id
SELECT json_valid(info), json_valid(zone), json_exists(info, '$.gift'), json_value(info, '$.name') FROM orders ORDER BY id
SELECT info::JSON->>'ref', json_extract_path_text(info, 'name'), info->>'$."odd key"' FROM orders ORDER BY id
SELECT id, unnest((info->'tags')::VARCHAR[]) AS tag FROM orders ORDER BY ALL
SELECT o.id, e.key, e.value FROM orders o, json_each(o.info, '$.tags') e ORDER BY ALL
SELECT id, unnest(json_extract_string(info, '$.tags[*]')) AS tag FROM orders ORDER BY ALL
SELECT id, len(info->>'$.items[*].n'), list_sum(json_extract(info, '$.items[*].n')::INT[]) FROM orders ORDER BY id
SELECT '{"a": [1, {"b": null}]}'->'a'->1->>'b', json('{"a": 1}')
