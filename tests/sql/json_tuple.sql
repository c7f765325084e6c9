SELECT json_tuple('{"a": 1, "b": {"c": [2]}, "d": null}', 'a', 'b', 'd', 'e');
---- named
c0: string | c1: string | c2: string | c3: string
1 | {"c":[2]} | NULL | NULL
