"""What a few words are about, as far as a list of words can tell."""

import re
from typing import Final

_EXERCISE: Final = re.compile(
    r"운동|헬스|웨이트|근력|유산소|[상하]체|전신|가슴|어깨|복근|코어|[이삼]두|힙|둔근|레그|맨몸|홈트"
    r"|(?<![가-힣])(?:등|팔|다리)(?![가-힣])|스쿼트|데드|벤치|프레스|런지|플랭크|푸[시쉬]|풀업|턱걸이"
    r"|걷|걸[었음어]|산책|[\d만천] ?보|달리|달렸|뛰|[러런]닝|조깅|마라톤|등산|계단"
    r"|줄넘기|자전거|사이클"
    r"|라이딩|따릉이|스피닝|로잉|인터벌|서킷|크로스핏|수영|요가|필라|스트레칭|발레|댄스|줌바|에어로빅"
    r"|클라이밍|복싱|주짓수|태권도|유도|검도|[축농배야탁]구|풋살|테니스|배드민턴|스쿼시|골프|피티|수업"
    r"|\d ?(?:세트|km|x ?\d)|^\d+ ?(?:분|시간|min(?:ute)?s?|h(?:ours?)?)\W*$"
    r"|(?<![a-z])(?:pt|gym|work(?:ed)? ?out|train|exercis|lift|weights|cardio|hiit|crossfit|circuit"
    r"|legs?\b|arms?\b|abs\b|back\b|chest|shoulders|core|glutes|push|pull|upper|lower|full body"
    r"|squat|deadlift|bench|press|lunge|plank|walk|steps|r[ua]n\b|running|jog|hik|bik|cycl|spin"
    r"|sw[ia]m|row|yoga|pilates|stretch|danc|climb|box|tennis|football|soccer|golf|class)"
)
_MEAL: Final = re.compile(
    r"아침|점심|저녁|간식|야식|후식|[아점]점|끼|\b(?:meal|breakfast|brunch|lunch|dinner|supper|snack)"
)
_DRINKING: Final = re.compile(
    r"(?<![가-힣])(?:생수|물(?![냉만회]))|수분|마[셨심신시]|\b(?:water|dr[aiu]nk)"
)
_AN_AMOUNT: Final = re.compile(
    r"잔|컵|병|통|모금|텀블러|리터|[밀미]리|많이|조금|적게|거의|별로|보통|평소|충분|적당|비슷"
    r"|\d ?(?:m?l|cc|oz)\b|\b(?:glass|cup|bottle|lit[er]|lots?\b|little|enough|plenty|usual|much)"
)
# Said to someone, unlike a list of dishes.
_A_SENTENCE: Final = re.compile(r"(?<!먹었어)(?<![이예에])요$|(?<!먹었습)니다$|\b(?:i|you|my)\b")


def is_about_exercise(plain: str) -> bool:
    return _EXERCISE.search(plain) is not None


def is_about_a_meal(plain: str) -> bool:
    """For words that came just after the meals, where an amount of water was asked for."""
    if _DRINKING.search(plain):
        return False
    if _MEAL.search(plain):
        return True
    has_words = re.search(r"[가-힣]{2}|[a-z]{3}", plain)
    return bool(has_words) and not (_AN_AMOUNT.search(plain) or _A_SENTENCE.search(plain))
