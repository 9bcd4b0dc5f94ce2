_sluice() {
  local word words=()
  # Bash splits words at = and :, which field names and --set have.
  read -ra words <<<"${COMP_LINE:0:COMP_POINT}"
  [[ ${COMP_LINE:COMP_POINT-1:1} == ' ' ]] && words+=('')
  COMPREPLY=()
  while read -r word _; do COMPREPLY+=("$word"); done < <(sluice-complete "${words[@]:1}")
}

complete -o default -F _sluice sluice
