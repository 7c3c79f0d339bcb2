<?xml version="1.0" encoding="UTF-8"?>
<branches>
  <branch id="1">
    <city>Birmingham</city>
    <county_code>01073</county_code>
    <opened>1995-01-11</opened>
    <service>mortgages</service>
    <service>savings</service>
  </branch>
  <branch id="2">
    <city>Phoenix</city>
    <county_code>04013</county_code>
    <opened>2000-02-12</opened>
    <service>mortgages</service>
    <service>savings</service>
    <service>advice</service>
  </branch>
  <branch id="3">
    <city>Los Angeles</city>
    <county_code>06037</county_code>
    <opened>2005-03-13</opened>
    <service>mortgages</service>
  </branch>
  <branch id="4">
    <city>Denver</city>
    <county_code>08031</county_code>
    <opened>2010-04-14</opened>
    <service>mortgages</service>
    <service>savings</service>
  </branch>
  <branch id="5">
    <city>Chicago</city>
    <county_code>17031</county_code>
    <opened>2015-05-15</opened>
    <service>mortgages</service>
    <service>savings</service>
    <service>advice</service>
  </branch>
</branches>
