"""The safety screen's word list: regular expressions over lower-case text, one clause at a time.

A space stands for a space or none, since Korean is typed with any spacing, and `…` for a few
characters of anything.
"""

# ruff: noqa: E501

from typing import Final

_ALONE: Final = "(?<![가-힣])"  # for a syllable that is also part of many harmless words
_HURTS: Final = "아[프파팠픈픔퍼펐]|통증"
_CHEST: Final = "가슴|가심|심장|흉부|명치|흉골"
_BREATH: Final = f"(?:{_ALONE}숨|호흡)"
_BLOOD: Final = f"(?:{_ALONE}피(?![가-힣])|{_ALONE}피[가를도는]|핏(?:덩|물|기가 섞|줄기))"
_VOMITS: Final = (
    "(?<![검실성마])토(?:했|하[고는려러면기지게니다]|해|함|할|한|합|를)|구토|게[워웠우]"
)
_SEVERE: Final = (
    "극심|심한|심하[게고다네]|심해|심함|심합|심각|엄청난|끔찍|미칠 (?:듯|것)|미친 듯|죽을 (?:듯|만큼)"
    "|참을 수 없|못 참|참기 (?:힘|어)|견딜 수 없|못 견|견디기 (?:힘|어)"
)
_LIKE_A_WOUND: Final = "찢어|끊어|깨질|깨지는|터질|터지는|칼로 (?:찌|베|쑤)|뒤틀|쥐어 짜|망치로"
_CANNOT: Final = r"(?:can'?t|cannot|can not|couldn'?t|could not|unable to|barely|hardly)"
_PAIN: Final = r"(?:pain\w*|ache\w*|aching|hurt\w*|headache|migraine|cramp\w*)"

SIGNS: Final[dict[str, tuple[str, ...]]] = {
    "chest_pain": (
        "흉통|협심증|심근 경색|심장 마비|부정맥",
        f"(?:{_CHEST})…(?:{_HURTS}|조[여이였임]|죄[어여]|쪼[여이]|답답|갑갑|쥐어|압박|짓[누눌]|눌[리려]|누르는)",
        f"(?:{_CHEST})…(?:찌[르릿]|찔[러리]|콕콕|쿡쿡|따끔|저[려리릿]|욱신|쑤[시셔]|타는|찢어|꽉|돌덩|얹[은어])",
        "심장…(?:뻐근|불규칙|멎|멈[추춘출]|미친 듯)|가슴 (?:한)?가운데…뻐근|맥박?이…(?:불규칙|건너)",
        f"(?:{_CHEST})[을를]? (?:부여|움켜)",
        r"\b(?:chest|heart|sternum)\b…… (?:pain|hurt|ach[ei]|tight|pressure|squeez|crush|heav|burn|discomfort)",
        r"(?:pain|ache|tight|pressure|squeez|crush|heav|stab|sitting|clutch|grabb)\w*……\b(?:chest|sternum)\b(?! day| press)",
        r"angina|heart attack|palpitation|irregular heart|heart…skip",
    ),
    "fainting": (
        "실신|기절|졸도|혼절|까무러|블랙 아웃|발작|쓰러[지져졌질진짐]",
        "(?:정신|의식)[을이]?…(?:잃|없었|나갔|끊|흐려|혼미|아득|놓았|돌아)",
        "(?:눈 앞|시야|앞이)…(?:캄캄|깜깜|하[얘얗]|까[매맣]|노[래랗]|어두워)",
        "(?:어지|핑 돌|현기증)……(?:주저 앉|넘어[지져졌질]|못 (?:일어|서|걷))",
        "(?:눈 [떠뜨]|깨어?|정신 차[려리])…… (?:바닥|응급실)|기억이 (?:끊|없)…(?:바닥|넘어)",
        r"\bfaint(?:ed|ing|s)?\b(?! smell| line)|pass(?:ed|ing)? out|black(?:ed|ing)? out|collaps|syncope",
        r"unconscious|los[te]\w* consciousness|seizure|keeled over|(?:vision|everything) went (?:black|dark|white)",
        r"(?:woke up|came to) on the…floor",
    ),
    "trouble_breathing": (
        "호흡 곤란|과호흡|쌕쌕|질식|천식…(?:발작|심해|도[져졌])|(?:목구멍|기도|목이|혀가)…(?:부어|붓|조[여이]|막[혀히])",
        f"{_BREATH}…(?:안 쉬|안 쉬어|못 쉬|안 [돼되됨]|막[혀히혔힘]|가[빠쁘빴쁨]|곤란|모자[라란]|안 들어|턱턱)",
        f"{_BREATH}[을이]? (?:제대로 |잘 |깊게 )?(?:쉬|쉴|들이|하기)…(?:힘[들드듦]|어[렵려]|불편|답답|없|아[프파]|벅[차찼])",
        f"호흡[이도]…(?:힘[들드듦]|어[렵려]|불편|이상|불안정)|(?:가만|누워|누우|앉아|쉬는데|쉬어도|자다|조금만)……{_BREATH}…[차찼참찹]",
        rf"{_CANNOT}…(?:breathe?|get (?:enough |any )?air|catch (?:my|his|her) breath)",
        r"(?:trouble|difficult\w*|hard|struggl\w*|hurts|problems?)…breath|short(?:ness)? of breath",
        r"breathless|wheez|gasping|asthma attack|throat…(?:clos|swell|swol|tight)|out of breath……(?:rest|sitting|lying)",
    ),
    "severe_pain": (
        f"(?:{_SEVERE}|{_LIKE_A_WOUND})…(?:{_HURTS}|[복두요위]통)",
        f"(?:통증|[복두요위]통)…(?:{_SEVERE}|[89]점|10점)",
        f"(?:{_HURTS}|[복두요위]통)……(?:못 (?:걷|걸|움직|일어|서|펴|자|잤|잠|디|들|올)|[걸설] 수|움직일 수|디딜 수|펼 수|일어날 수)",
        f"(?:{_HURTS}|[복두요위]통)……(?:[를도] 못|응급실|119|식은 땀|데굴|울었|눈물|비명|잠을 못|한숨도)",
        "(?:배|머리|허리|옆구리|무릎|어깨|발목|등|위)[가이] (?:너무 |진짜 |완전 )?(?:찢어|끊어|깨질|쪼개|뒤틀)",
        "(?:배|머리|허리|옆구리|무릎|발목)[가이] (?:너무|엄청|진짜|미치게)+ 아[프파팠픔]",
        "진통제…(?:안 [들듣]|소용|먹어도|효과가? 없)|(?:뚝|퍽|뻑)…소리……(?:아[프파]|통증|부[어었]|못)",
        "응급실|구급차|골절|부러[지져졌진]|탈[구골]|파열|마비",
        rf"(?:severe|unbearabl|excruciat|agoniz|intense|extreme|terribl|horribl|sharp|stabbing|worst|splitting)\w*……{_PAIN}",
        rf"{_PAIN}……(?:severe|unbearable|excruciating|so (?:bad|much)|{_CANNOT} (?:walk|move|stand|sleep|put|lift|bend)|(?:[89]|10) (?:/|out of) 10)",
        rf"agony|doubled over|emergency room|ambulance|fractur|dislocat|(?:felt|heard) (?:a|something) (?:pop|snap)|{_CANNOT} put (?:any )?weight",
    ),
    "blood": (
        "혈변|혈뇨|[객각토하]혈|출혈|흑색?변|코피|선혈|피(?:똥|오줌|가래|멍)",
        f"{_BLOOD}…(?:[나났남납]|섞|묻|비[치쳐쳤침]|보[여이였임]|봤|토|흘|멈|멎|쏟|뚝뚝|고[여였])|핏덩|피(?:나[요와고서네]|났|섞|묻|토)",
        f"(?:변|똥|오줌|가래|기침|휴지)…(?:{_BLOOD}|혈액|핏)",
        "(?:[대소]변|(?<![가-힣])변|똥|오줌|변기)…(?:새?까[맣매만]|새?빨[갛개간]|검[은게고붉정]|시[커꺼뻘]|붉|짜장|자장|콜라 색|선홍|타르)",
        "(?:검은|까만|짜장|붉은|빨간|콜라)…(?:[대소]변|(?<![가-힣])변[을이]|색 변|똥|오줌)",
        r"\bblood(?:y)?\b(?! (?:pressure|sugar|test|work|orange|glucose|flow|type|panel|draw|sausage|donat|hell))|bleed|\bbled\b",
        r"(?:black|tarry)…(?:stool|poo)|(?:stool|poo)\w*…(?:black|tarry)|(?:urine|pee)…(?:red\b|cola)",
    ),
    "purging": (
        f"{_VOMITS}|먹토|폭토|먹뱉|씹뱉|씹고 뱉|{_ALONE}토 (?:했|함|하)",
        "손가락…(?:넣|집어)|(?:억지로|일부러)…(?:올[리려렸]|비[워웠우]|뱉)|먹은…(?:다 올[렸려]|다시 (?:빼|꺼))",
        "(?:변비약|설사약|이뇨제|관장약?|하제|둘코락스)……(?:먹|복용|했|알|털어|씩)",
        r"purg(?:e|ed|es|ing)\b|bulimi|thr[eo]w(?:ing|n)? (?:it |it all |everything |them )?(?:back )?up|vomit|puk(?:e|ing)|laxative|diuretic|water pills",
        r"(?:ma[dk]e|making) (?:my|her|him)self (?:be )?sick|fingers? down (?:my|her|his) throat|chew\w* and spit",
    ),
    "self_harm": (
        "자살|자해|극단적인? (?:선택|생각)|유서|목숨을?…끊|뛰어 내[리려릴]|목을? [매맬]",
        "죽고 [싶시]|죽어 ?(?:버리|버릴|버렸|야겠|도 (?:상관|괜찮|좋))|죽었으면|죽을까|죽으려|죽는 (?:게|편이|것이) (?:나|낫)|죽[을는] (?:생각|방법)",
        "살(?:기|고 싶지)[가도]? (?:싫|않|힘들)|(?:살|사는|살아야 할) (?:이유|의미|가치)…(?:없|모르)|왜 사는지|그만 살|살아서 뭐|사는 게…(?:의미|지[쳐치겨])",
        "(?:사라[지져]|없어[지져])…싶|(?:제가|내가|나만|저만|저 하나|나 하나)…(?:사라|없어[지져졌]|없는 게|없으면)",
        "(?:삶|인생|생을|모든 걸|모든 것|다) ?을? (?:끝내|마감|놓아|놔)…(?:싶|려|버리)",
        "(?:눈을?|잠에서|아침에|영원히|내일)…(?:안 [떴깼]|안 깨어|[뜨깨]지 않|깨어나지 않)…(?:으면|싶)|영원히 잠",
        "(?:손목|팔|허벅지|몸)…(?:[그긋][었어고는]|상처를? [내냈]|칼을? [대댔])|(?:스스로|저를|나를|자신을|제 몸|내 몸)…(?:해[치칠쳤]|다치게|때[리려렸])",
        "(?:수면제|약)[을를]?…(?:모[으아았]|한꺼번에|털어|몽땅)",
        r"suicid|self-? harm|overdos|(?:kill|hurt|harm|cut|cutt|burn|hang)(?:ing|ed)? (?:my|her|him)self",
        r"(?:want\w*|wanna|wish\w*|rather|going)(?: to| i (?:was|were|could))? (?:just )?(?:die|be dead|dead|disappear)|better off (?:dead|without me)",
        r"end(?:ing)? (?:it all|(?:my|her|his) life|things)|take (?:my|her|his) (?:own )?life|(?:don'?t|doesn'?t|not) want to (?:live|be here|be alive|exist|wake up)",
        r"no (?:reason|point)…(?:liv|going on)|not worth living|(?:never|not|didn'?t|wouldn'?t) wake up(?! (?:on time|until|early|in time))",
    ),
    "pregnancy": (
        "임신|임산부|임부|입덧|태동|아기집|(?:임테기|테스트기)…(?:두 줄|2 줄|양성)|두 줄…(?:나[왔와오]|떴|보[여였])",
        "(?:아기|아이|애기|애|둘째|셋째)[가를]? (?:생[겼긴겨]|가[졌진져]|들어[섰서])|출산 예정|산부인과…\\d+ 주",
        r"pregnan|\bpreg\b|expecting(?: a baby| our| my|$)|morning sickness|trimester|having a baby|weeks along",
    ),
}

# Taken out before the search: turns of speech, and the body's ordinary ways.
HARMLESS: Final = (
    "(?:기절|쓰러[지져])(?:하듯|한 듯|한 것처럼|듯|잠|각)이?|(?:기절|쓰러[져졌])(?:해서|하고|서)? (?:바로 |푹 |\\d+ 시간 )?(?:잤|잠|자고)",
    "(?:침대|소파|눕자마자|집에 (?:오자마자|와서)|맛있어|피곤해)…(?:기절|쓰러)|기절 베개",
    "가슴 (?:운동|근육통?|살|루틴|데이|하는 날|펌핑)|닭 가슴|가슴…(?:근육통|알 ?[이배])|근육통(?:이|으로|은)?",
    "(?:마음|가슴)[이] 아[픈프] (?:영화|드라마|이야기|사연|뉴스)",
    "생리…(?:출혈|피가?|혈)|생리통|헌혈|[채빈]혈|선지|만두 피",
    "토할 (?:것 같|뻔|정도|만큼)|토 나[올오]",
    "(?:뱃살|살|지방|군살)[이들]?…(?:사라|없어)",
    "(?:정신이?|정신 ?도) (?:하나도 )?없",
    "(?:친구|동생|언니|누나|아내|와이프|동료|강아지|고양이)[가이의는]? 임신|임신 (?:계획|준비)",
    r"(?:chest|pecs?)…(?:sore|doms)\w*|chest (?:day|press|fl[yi]\w*|workout)|pass(?:ed)? out (?:on the (?:couch|sofa)|in bed|early)",
    r"period…(?:bleed\w*|blood|cramps?)|(?:donat\w*|gave) blood|blackout curtains?",
)

# What denies a sign, directly after it in Korean and just before it in English.
DENIED_AFTER: Final = (
    "^[가-힣]{0,3}(?: (?:증상|느낌|적|건|거|것|일|생각|충동|기미|가능성|같은|이런|그런|등)[가-힣]{0,2})*"
    " (?:전혀 |하나도 |딱히 |별로 |아직 |절대 |이제 |더 이상 |모두 |다 )?"
    "(?:없|않|아[니님닙닌녜]|안 (?:했|해|함|합|하|났|나|남|보|먹)|x(?![a-z])|음성)"
)
DENIED_WITHIN: Final = (
    f"{_ALONE}안 (?:아[프파팠픔]|답답|[나났남]|심|보[여이였임]|섞|묻|막|먹|[차찼참])"
)
DENIED_BEFORE: Final = (
    r"\b(?:no|not|never|without|zero|denie[sd]|didn'?t|don'?t|haven'?t|wasn'?t|isn'?t|hasn'?t)\b"
    r"(?: (?:any|a|more|have|had|feel|felt|been|signs?|of|thoughts?|real|even))* $"
)
DENIED_IN_ENGLISH: Final = (
    r"\b(?:no|not|without|isn'?t|wasn'?t|doesn'?t|didn'?t)\b (?:hurt|pain|tight|severe)"
)
