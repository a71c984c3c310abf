# bash completion for ocr(1)
_ocr() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words= paths=
    # bash splits --format=js at the equals sign.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    case $previous in
    -f | --format) words='text layout markdown md csv xlsx json tsv hocr alto pdf png' ;;
    --pdf-text) words='auto always never' ;;
    --model | --fetch-model)
        words=$("${COMP_WORDS[0]}" --list-models 2>/dev/null | awk 'NR > 1 { print $1 }')
        [[ $previous == --model ]] && paths=-d
        ;;
    -O | --out-dir) paths=-d ;;
    -t | --threads | --shard | --pages | --region | --allow | --min-confidence | --max-pixels) ;;
    *)
        if [[ $current == -* ]]; then
            words='--format --json --output --force --out-dir --skip-existing --headers
                --no-headers --files-from --null --shard --pages --region --max-pixels --line
                --allow --min-confidence --model --list-models --fetch-model --threads --timings
                --pdf-text --best --quiet --help --version'
        else
            paths=-f
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(
        compgen -W "$words" -- "$current"
        [[ -z $paths ]] || compgen "$paths" -- "$current"
    )
}
complete -o filenames -F _ocr ocr
