<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:optrack:{{ context.project }}:changes:{{ query|urlencode_strict }}</id>
  <title>Changes in {{ context.project }}</title>
  <author><name>optrack</name></author>
  <updated>{{ updated }}</updated>
  <link rel="self" href="{{ base }}/changes.atom{{ query }}"/>
  <link rel="alternate" type="text/html" href="{{ base }}/changes{{ query }}"/>
  {%- for commit in commits %}
  <entry>
    <id>urn:optrack:{{ context.project }}:commit:{{ commit.triaged_commit|urlencode_strict }}</id>
    <title type="text">{{ self::entry_title(commit) }}</title>
    <updated>{{ commit.triage.time }}</updated>
    <link rel="alternate" type="text/html" href="{{ base }}{{ self::comparison_link(commit.lead()) }}"/>
    <category term="{{ commit.triage.state.as_str() }}"/>
    <content type="text">{{ self::entry_text(commit) }}</content>
  </entry>
  {%- endfor %}
</feed>
