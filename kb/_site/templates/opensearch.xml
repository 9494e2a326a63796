<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>Rulebinder</ShortName>
  <Description>Search the rules in this binder</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Url type="text/html" template="{{ links.absolute(links.page('/search')) }}?q={searchTerms}"/>
</OpenSearchDescription>
