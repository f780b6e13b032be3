# complete.zsh FOLDER LINE: prints what a tab makes of the line. zsh completes only at a terminal, so it is given one.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; bindkey -e"
zpty -w shell $2$'\t\C-a''echo completed $((6 * 7)) '
zpty -r shell line '*completed 42*'$'\n'
print -r -- ${line##*completed 42}
