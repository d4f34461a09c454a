# Wikidata's own constraints are hints for its editors. A head of government is "single" there, at any one time, and
# the inverse of "child" is "mother". A knowledge base that acted on those would lose facts and infer false ones.

single_valued: P19 P20 P22 P25 P119 P403 P569 P570 P571 P576 P740
symmetric: P26 P47 P190 P197 P451 P530 P1038 P1327 P2652 P3373
inverses: P36/P1376 P127/P1830 P155/P156 P184/P185 P361/P527 P403/P974 P674/P1441 P749/P355 P802/P1066 P1344/P710 P1365/P1366

# Untrained properties that prose states and that no trained one already names. No other is offered: the rest are
# identifiers, codes, table cells, properties that nothing uses, and synonyms or inverses of a mapped one.
described: >-
  P38 P59 P85 P87 P88 P97 P103 P126 P135 P149 P183 P184 P186 P189 P190 P197 P200 P201 P205 P277 P287 P344 P371 P375
  P408 P417 P421 P504 P516 P530 P547 P559 P575 P606 P610 P611 P619 P647 P655 P664 P669 P708 P725 P729 P730 P736 P748
  P767 P768 P780 P807 P825 P828 P840 P859 P885 P915 P921 P941 P1027 P1028 P1040 P1050 P1071 P1083 P1101 P1104 P1110
  P1113 P1120 P1174 P1191 P1327 P1336 P1339 P1399 P1427 P1431 P1435 P1444 P1451 P1477 P1809 P1875 P1891 P1971 P2047
  P2048 P2049 P2052 P2067 P2130 P2142 P2176 P2196 P2218 P2226 P2295 P2386 P2403 P2437 P2515 P2541 P2632 P2769 P3448
  P3602 P4511 P4791
