<?xml version="1.0" encoding="UTF-8"?>
<doc id="ENG_DF_000001_20150601_F00000001">
<headline>
Where do you all work?
</headline>
<post author="Zoë Marsh" datetime="2015-06-01T09:30:00" id="p1">
I was born in Leeds. I work for <a href="https://example.org/">Pratt &amp; Whitney</a>.
</post>
<post author="tidal_bob" datetime="2015-08-20T18:05:00" id="p2">
<quote orig_author="Ann Quill">
Ann Quill lives in Dublin.
</quote>
I live in Toronto. Gordon Hale died in Ottawa yesterday.
</post>
<post author="Zoë Marsh" datetime="2015-09-02T07:00:00" id="p3">
I studied at Durham University.
</post>
</doc>
