# Joins the page's parts and the plotting library into one C++ string.
# cmake -DPAGE=folder -DD3=file -DD3_NOTICE=file -DOUTPUT=file -P embed.cmake
file(READ ${PAGE}/page.html page)
file(READ ${PAGE}/page.css style)
file(READ ${D3} library)
file(READ ${D3_NOTICE} notice)
string(REPLACE "&" "&amp;" notice "${notice}")
string(REPLACE "<" "&lt;" notice "${notice}")
string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" library "${library}")

set(script "")
foreach(name dom images plot maps viewer charts figure verdicts main)
  file(READ ${PAGE}/${name}.js part)
  string(APPEND script "${part}")
endforeach()

foreach(slot style notice script library)
  string(REPLACE "{{${slot}}}" "${${slot}}" page "${page}")
endforeach()
file(WRITE ${OUTPUT} "namespace coarea {\nextern const char* const report_page = "
                     "R\"coarea(${page})coarea\";\n}\n")
