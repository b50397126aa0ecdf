#!/usr/bin/env bash
# Regenerates the images in templates/ from open fonts and from the shapes drawn below.
# Needs: imagemagick fonts-open-sans fonts-noto-core fonts-roboto-slab fonts-liberation2
#        fonts-roboto-unhinted fonts-bebas-neue
set -euo pipefail
export LC_ALL=C.UTF-8
cd "$(dirname "$0")/../templates"
rm -f ./*/*.png

fonts=/usr/share/fonts
open_sans=$fonts/truetype/open-sans/OpenSans-Regular.ttf
open_sans_semibold=$fonts/truetype/open-sans/OpenSans-Semibold.ttf
open_sans_bold=$fonts/truetype/open-sans/OpenSans-Bold.ttf
noto_sans=$fonts/truetype/noto/NotoSansDisplay-Regular.ttf
noto_serif=$fonts/truetype/noto/NotoSerifDisplay-Bold.ttf
roboto_slab=$fonts/opentype/roboto/slab/RobotoSlab-Regular.otf
roboto=$fonts/truetype/roboto/unhinted/RobotoTTF/Roboto-Regular.ttf
liberation_sans=$fonts/truetype/liberation2/LiberationSans-Regular.ttf
liberation_sans_bold=$fonts/truetype/liberation2/LiberationSans-Bold.ttf
roboto_condensed=$fonts/truetype/roboto/unhinted/RobotoCondensed
bebas_neue=$fonts/opentype/bebas-neue/BebasNeue-Bold.otf
liberation_serif=$fonts/truetype/liberation2/LiberationSerif-Bold.ttf

# save FILE ARGUMENT...: writes a grey PNG that is the same on every run.
save() {
    mkdir -p "$(dirname "$1")"
    convert "${@:2}" -alpha off -colorspace Gray -depth 8 -strip -define png:color-type=0 "$1.png"
}

# text FILE FONT TEXT [WIDTH%]: as wide as the text advances, and 48 px high, of which a digit takes the middle 32.
text() {
    local advance
    advance=$(convert -debug annotate xc: -font "$2" -pointsize 179 -annotate 0 "${3//%/%%}" null: 2>&1 |
        sed -n 's/.*origin: \([0-9]*\).*/\1/p' | tail -n 1)
    save "$1" -size "${advance}x192" xc:black -fill white -font "$2" -pointsize 179 \
        -annotate +0+160 "${3//%/%%}" -resize "$((${4:-100} / 4))%x25%"
}

# index FILE FONT TEXT WIDTH%: a card's rank, cut to its ink.
index() {
    save "$1" -background black -fill white -font "$2" -pointsize 200 "label:$3" -trim +repage \
        -resize "$4%x100%" -resize x40 -bordercolor black -border 2
}

# strokes FILE WIDTH PATH: a shape 100 high, drawn with a pen.
strokes() {
    save "$1" -size 100x110 xc:black -fill none -stroke white -strokewidth "$2" \
        -draw "stroke-linejoin round translate 10,5 path '$3'" -resize 40%
}

# pip SUIT PATH...: a suit symbol 100 high, whole and as far as a plate leaves it visible.
pip() {
    local part drawing=(-size 110x110 xc:black -fill white)
    for part in "${@:2}"; do drawing+=(-draw "translate 10,5 path '$part'"); done
    save "suits/$1.whole" "${drawing[@]}" -resize 40%
    save "suits/$1.most" "${drawing[@]}" -crop 110x90+0+0 +repage -resize 40%
    save "suits/$1.top" "${drawing[@]}" -crop 110x78+0+0 +repage -resize 40%
}

# oval X Y RX RY: the path of an ellipse.
oval() {
    echo "M$(($1 - $3)),$2 A$3,$4 0 1 1 $(($1 + $3)),$2 A$3,$4 0 1 1 $(($1 - $3)),$2 Z"
}

for sign in 0 1 2 3 4 5 6 7 8 9 B K M dollar=\$ euro=€ pound=£ percent=%; do
    text "amounts/${sign%=*}.open-sans" "$open_sans" "${sign#*=}"
    text "amounts/${sign%=*}.open-sans-semibold" "$open_sans_semibold" "${sign#*=}" 92
    text "amounts/${sign%=*}.noto-sans" "$noto_sans" "${sign#*=}" 96
    text "grotesque-amounts/${sign%=*}.liberation-sans" "$liberation_sans" "${sign#*=}"
    text "bold-amounts/${sign%=*}.open-sans-bold" "$open_sans_bold" "${sign#*=}"
    text "bold-amounts/${sign%=*}.open-sans-semibold" "$open_sans_semibold" "${sign#*=}" 104
    text "bold-amounts/${sign%=*}.liberation-sans-bold" "$liberation_sans_bold" "${sign#*=}"
    text "condensed-amounts/${sign%=*}.roboto-condensed" "$roboto_condensed-Regular.ttf" "${sign#*=}"
    text "condensed-bold-amounts/${sign%=*}.roboto-condensed" "$roboto_condensed-Bold.ttf" "${sign#*=}"
done

# Small dollar signs lose most of their stem.
text amounts/dollar.short-stem "$open_sans" S
save amounts/dollar.short-stem amounts/dollar.short-stem.png -fill white \
    -draw "rectangle 11,5 13,8" -draw "rectangle 11,39 13,42"

# This 1 has no foot.
text grotesque-amounts/1.roboto "$roboto" 1

number=0
for words in "all-in=All In" "all-in=All-In" "all-in=All-in" "all-in=Tapis" "all-in=Олл-ин" "other=Cap" \
    "sitting-out=Sitting Out" "sitting-out=Setzt aus" "sitting-out=Absent" "sitting-out=Ausente" \
    "other=Disconnected" "other=Getrennt" "other=Déconnecté" "sitting-out=Står över" "sitting-out=Assente" \
    "sitting-out=Ne pas jouer"; do
    number=$((number + 1))
    text "words/${words%=*}.$number" "$open_sans" "${words#*=}"
done

declare -A rank_paths=(
    [2]="M8,32 C8,15 18,6 33,6 C48,6 58,15 58,29 C58,54 12,60 8,94 L58,94 L58,82"
    [3]="M10,19 L10,6 L56,6 L28,42 M26,42 C47,35 60,48 60,66 C60,84 49,94 33,94 C19,94 9,87 6,76"
    [4]="M46,94 L46,5 L44,5 L6,68 L66,68 M32,94 L60,94"
    [5]="M52,6 L14,6 L12,48 C18,39 27,35 35,35 C51,35 60,48 60,64 C60,83 49,94 33,94 C20,94 10,88 6,77"
    [6]="M54,19 C48,2 6,-8 6,50 L6,67 $(oval 32 67 26 27)"
    [7]="M8,23 L8,6 L59,6 C40,35 29,65 28,100"
    [8]="$(oval 33 26 23 20) $(oval 33 70 27 24)"
    [9]="M10,81 C16,98 58,108 58,50 L58,33 $(oval 32 33 26 27)"
    [T]="M5,0 L5,100 M28,28 C28,-1 70,-1 70,28 L70,72 C70,101 28,101 28,72 Z"
    [J]="M32,6 L68,6 M51,6 L51,72 C51,87 42,94 29,94 C15,94 6,86 6,68"
    [Q]="M13,30 C13,-2 59,-2 59,30 L59,70 C59,102 13,102 13,70 Z M0,63 C28,56 38,68 50,86 C56,94 64,95 74,94"
    [K]="M0,6 L30,6 M15,6 L15,94 M0,94 L30,94 M38,6 L70,6 M55,6 L15,62 M32,40 L58,94 M42,94 L74,94"
    [A]="M14,94 L35,6 L39,6 L60,94 M0,94 L30,94 M44,94 L74,94 M20,68 L54,68"
)
for rank in "${!rank_paths[@]}"; do
    strokes "ranks/$rank.drawn" 12 "${rank_paths[$rank]}"
    width=$([[ $rank = T ]] && echo 60 || echo 84)
    index "ranks/$rank.roboto-slab" "$roboto_slab" "${rank/T/10}" "$width"
    index "condensed-ranks/$rank.bebas-neue" "$bebas_neue" "${rank/T/10}" 100
    index "condensed-ranks/$rank.roboto-condensed" "$roboto_condensed-Bold.ttf" "${rank/T/10}" 80
    index "serif-ranks/$rank.liberation-serif" "$liberation_serif" "${rank/T/10}" "$width"
    index "serif-ranks/$rank.noto-serif" "$noto_serif" "${rank/T/10}" "$width"
done

stem="M42,50 L48,50 C48,85 52,93 60,100 L30,100 C38,93 42,85 42,50 Z"
spade="M45,0 C60,22 89,38 89,59 C89,82 54,86 45,62 C36,86 1,82 1,59 C1,38 30,22 45,0 Z"
pip spades "$spade" "$stem"
pip clubs "$(oval 45 19 19 19)" "$(oval 19 58 19 19)" "$(oval 71 58 19 19)" "M45,30 L58,56 L32,56 Z" "$stem"
pip hearts "M45,22 C52,-8 92,-6 92,28 C92,52 60,74 45,96 C30,74 -2,52 -2,28 C-2,-6 38,-8 45,22 Z"
save suits/clubs.round -size 110x110 xc:black -fill white -draw "translate 10,5 path '$(oval 45 23 24 23)'" \
    -draw "translate 10,5 path '$(oval 19 58 24 23)'" -draw "translate 10,5 path '$(oval 71 58 24 23)'" \
    -draw "translate 10,5 path '$stem'" -resize 40%
save suits/diamonds.straight -size 110x110 xc:black -fill white -draw "polygon 55,5 103,55 55,105 7,55" -resize 40%
pip diamonds "M45,0 Q62,29 87,50 Q62,71 45,100 Q28,71 3,50 Q28,29 45,0 Z"

# Buttons and the marks of empty seats have one pixel for each table unit.
disc=(-size 208x176 xc:gray27 -fill gray82 -draw "ellipse 104,88 88,72 0,360")
save buttons/letter "${disc[@]}" -fill none -stroke gray20 -strokewidth 12 \
    -draw "path 'M84,65 L102,65 C136,65 136,111 102,111 L84,111 Z'" -resize 25%
save buttons/spade "${disc[@]}" -fill gray35 -draw "translate 44,22 scale 1.33,1.04 path '$spade'" \
    -draw "translate 44,22 scale 1.33,1.04 path '$stem'" -fill gray82 -draw "ellipse 104,68 17,15 0,360" -resize 25%

save tilted-buttons/letter -size 184x152 xc:gray22 -fill gray92 -draw "ellipse 92,76 78,60 0,360" \
    -fill none -stroke gray25 -strokewidth 11 \
    -draw "translate 92,70 scale 1.2,0.9 rotate -40 path 'M-18,-27 L0,-27 C32,-27 32,27 0,27 L-18,27 Z'" -resize 25%

save gold-buttons/letter -size 144x116 xc:gray45 -fill gray72 -draw "ellipse 72,58 64,50 0,360" -fill gray22 \
    \( -background none -font "$liberation_serif" -pointsize 88 -stroke gray22 -strokewidth 3 label:D -trim -resize 112%x88% \) \
    -gravity center -composite -resize 25%

# These are edge maps: the outline, and the busy area where the caption stands.
outline=(-fill gray10 -stroke white -strokewidth 11)
save empty-seats/disc -size 128x128 xc:gray10 "${outline[@]}" -draw "ellipse 63.5,63.5 54,54 0,360" \
    -stroke none -fill gray60 -draw "rectangle 40,42 88,86"
save empty-seats/box -size 232x84 xc:gray10 "${outline[@]}" -draw "roundrectangle 32,8 199,75 10,10" \
    -stroke none -fill gray80 -draw "rectangle 80,18 152,70"
pill=(-size 248x88 xc:gray10 -fill gray10 -stroke gray50 -strokewidth 8 -draw "roundrectangle 5,7 242,80 36,36" -stroke none -fill white)
save empty-seats/pill-two-lines "${pill[@]}" -draw "rectangle 94,20 154,41" -draw "rectangle 101,47 147,68"
save empty-seats/pill-one-line "${pill[@]}" -draw "rectangle 78,33 170,55"

save tall-empty-seats/box -size 152x112 xc:gray10 "${outline[@]}" -draw "roundrectangle 14,13 137,98 10,10" \
    -stroke none -fill gray80 -draw "rectangle 44,26 108,88"

# The silhouette and the plus sign on a button that offers the seat.
save seat-icons/take-seat -size 72x56 xc:gray18 -fill gray75 -draw "ellipse 26,17 8,11 0,360" \
    -draw "polygon 22,26 30,26 32,31 44,36 44,42 7,42 7,37 20,31" \
    -fill gray35 -draw "rectangle 35,35 60,43" -draw "rectangle 44,27 52,52"
