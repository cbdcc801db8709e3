# Names that try to be markup, formulas and terminal commands.
version: 1
vars: {mood: "<b id=injected>\e[5m"}
items:
  plain: {name: "\"><script>document.title='injected'</script>"}
pity:
  "</svg><i id=injected>\e[2J": {hard: 7}
tables:
  "</title><h1 id=injected>\u202e":
    groups:
      - entries:
          - {item: "<img id=injected src=pixel.png>", chance: 10%, pity: "</svg><i id=injected>\e[2J"}
          - {item: "=1+1"}
          - {item: "@SUM(A1)"}
          - {item: "\e]0;title\a\e[31mred"}
          - {item: "gnp\u202e.exe\x9b"}
          - {item: "two\nlines"}
          - {item: plain}
          - {item: 传说中的上古神器屠龙宝刀传说中的上古神器屠龙宝刀传说中的上古神器屠龙宝刀, count: 1000000000-2000000000}
          - {item: averyveryveryveryveryveryveryveryveryveryveryveryverylongnamewithoutanyspaces, weight: 0.00001234567}
