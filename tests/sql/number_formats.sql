-- to_char, to_number and to_binary.

SELECT to_char(x, '9999'), to_char(x, '0,000.00'), to_char(x, 'S$9,999.99'), to_char(x, 'MI999.9'),
  to_char(x, '9G999D99PR'), to_varchar(x, '.99S'), to_char(x, '9999.MI')
FROM VALUES (0), (-1), (12.5), (-0.25), (1234), (-12345), (NULL) AS t(x);
----
string | string | string | string | string | string | string
"    " | 0,000.00 | +$    0.00 | "   0.0" | "    0.00  " | .00+ | "   0  "
"   1" | 0,001.00 | -$    1.00 | "  -1.0" | "    <1.00>" | .##- | "   1- "
#### | 0,012.50 | +$   12.50 | "  12.5" | "   12.50  " | .##+ | "####  "
#### | 0,000.25 | -$    0.25 | -###.# | "     <.25>" | .25- | "####- "
1234 | 1,234.00 | +$1,234.00 | " ###.#" | "1,234.00  " | .##+ | "1234  "
#### | # ###.## | -$# ###.## | -###.# | <# ###.##> | .##- | "####- "
NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT s, try_to_number(s, '9999'), try_to_number(s, '000'), try_to_number(s, 'S$9,999.99'), try_to_number(s, '99.9MI'),
  try_to_number(s, '999PR')
FROM VALUES ('12'), ('012'), (' 1 2 '), ('-$1,234.5'), ('$1234'), ('+$.25'), ('1.5-'), ('1.55'), ('<12>'), ('<12'), ('') AS t(s);
----
string | decimal(4,0) | decimal(3,0) | decimal(6,2) | decimal(3,1) | decimal(3,0)
12 | 12 | NULL | NULL | 12.0 | 12
012 | 12 | 12 | NULL | NULL | 12
" 1 2 " | 12 | NULL | NULL | 12.0 | 12
-$1,234.5 | NULL | NULL | -1234.50 | NULL | NULL
$1234 | NULL | NULL | NULL | NULL | NULL
+$.25 | NULL | NULL | 0.25 | NULL | NULL
1.5- | NULL | NULL | NULL | -1.5 | NULL
1.55 | NULL | NULL | NULL | NULL | NULL
<12> | NULL | NULL | NULL | NULL | -12
<12 | NULL | NULL | NULL | NULL | NULL
"" | NULL | NULL | NULL | NULL | NULL

SELECT to_number(s, '99') FROM VALUES ('123') AS t(s);
---- error INVALID_FORMAT

SELECT to_number('1', '9$');
---- error INVALID_FORMAT

SELECT to_char(1, '9,,9');
---- error INVALID_FORMAT

SELECT to_number('1', f) FROM VALUES ('9') AS t(f);
---- error DATATYPE_MISMATCH

SELECT to_char(DATE '2024-02-10', 'd/M/y'), to_char(1.5D, '9.9'), to_number('1', NULL);
----
string | string | decimal(10,0)
10/2/2024 | 1.5 | NULL

SELECT s, try_to_binary(s), try_to_binary(s, 'BASE64'), to_binary(s, 'utf-8')
FROM VALUES ('abc'), ('QQ=='), ('QQ='), ('Q Q'), ('Q'), ('QQ= ='), ('') AS t(s);
----
string | binary | binary | binary
abc | 0ABC | 69B7 | 616263
QQ== | NULL | 41 | 51513D3D
QQ= | NULL | NULL | 51513D
Q Q | NULL | 41 | 512051
Q | NULL | NULL | 51
QQ= = | NULL | NULL | 51513D203D
"" | "" | "" | ""

SELECT to_binary(s) FROM VALUES ('4x') AS t(s);
---- error CONVERSION_INVALID_INPUT

SELECT to_binary('41', 'octal');
---- error DATATYPE_MISMATCH
