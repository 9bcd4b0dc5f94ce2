#compdef sluice

local -a lines
lines=(${(f)"$(sluice-complete "${(@)words[2,CURRENT-1]}" "$PREFIX")"})
if (($#lines)); then
  lines=("${(@)lines/$'\t'/:}")
  _describe sluice lines
else
  _files
fi
