"""Invented foods in the layouts of the government's two nutrient tables."""


def standard_table(folder, encoding="cp949"):
    text = """\
식품코드,식품명,대표식품명,영양성분함량기준량,에너지(kcal),수분(g),단백질(g),지방(g),탄수화물(g),포화지방산(g),식품중량
D1-1,가상볶음_닭고기,가상볶음,100g,150,70,18,5.5,6,1.2,230g
D1-2,가상볶음_버섯,가상볶음,100g,60,85,3,2,7,0.2,
D1-2,가상버거,가상버거,100g,250,,12,,,4,200g
D1-4,가상죽,가상죽,100ml,60,84,2,1,11,0.1,400ml
"""
    (path := folder / "표준데이터.csv").write_bytes(text.encode(encoding))
    return path


def rda_table(folder):
    text = """\
-,-,-,가식부 100g 당,-,일반성분 Proximates,,,,
"DB10.3
색인",책자,식품군,식품명,출처,에너지,수분,단백질,지방 ,탄수화물
-,-,-,-,-,kcal,g,g,g,g
1,1,어패류,"가상생선, 생것",가상,100,76,21,(1.5),Tr
2,2,채소류,"가상나물, 데친것",가상,30,90,-,0.3,-4.9
"""
    (path := folder / "rda.csv").write_bytes(text.encode())
    return path
