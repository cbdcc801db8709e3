package sheet

import (
	"regexp"
	"strings"
	"unicode"
)

// A Role is what a column holds. Those that a loot sheet uses are spelled as its header.
type Role string

// The roles, each with the headers that it is known by, as Key spells them.
var (
	Item        = newRole("item", "item items itemid 物品 道具 奖励 獎勵 奖品 獎品 掉落物 掉落物品 物品id 道具id 物品编号 道具编号")
	Weight      = newRole("weight", "weight weights dropweight 权重 權重 权值 掉落权重 随机权重")
	Chance      = newRole("chance", "chance chances probability prob dropchance droprate rate 概率 比例 出现概率 中奖概率 获得概率 抽取概率 几率 机率 機率 幾率 爆率 掉率 掉落率 掉落概率 掉落几率")
	Count       = newRole("count", "count quantity qty amount 数量 數量 个数 物品数量 道具数量 掉落数量")
	Table       = newRole("table", "table 表 表名 掉落表")
	Group       = newRole("group", "group 组 組 组名 分组 分組 掉落组")
	Mode        = newRole("mode", "mode 模式")
	Rolls       = newRole("rolls", "rolls 次数 次數 抽取次数")
	Unique      = newRole("unique", "unique 唯一 不重复 不重複")
	From        = newRole("from", "from 子表 引用表")
	When        = newRole("when", "when condition 条件 條件")
	Pity        = newRole("pity", "pity 保底")
	TableChance = newRole("table_chance", "tablechance 表概率")
	TableWhen   = newRole("table_when", "tablewhen 表条件")
	GroupChance = newRole("group_chance", "groupchance 组概率")
	GroupWhen   = newRole("group_when", "groupwhen 组条件")
	Version     = newRole("version", "version 版本")

	ItemName = newRole("name", "name itemname 名称 名稱 名字 物品名 道具名 物品名称 物品名稱 道具名称 道具名稱 奖品名称") // the item, unless a column is Item
	ItemID   = newRole("id", "id 编号 編號")                                                  // the item, unless a column is Item or ItemName
	Serial   = newRole("row number", "no index row 序号 序號")
	Remark   = newRole("note", "note notes comment comments remark remarks description desc memo 备注 備註 说明 說明 描述 注释")
)

var roles = map[string]Role{}

func newRole(role Role, keys string) Role {
	for key := range strings.FieldsSeq(keys) {
		roles[key] = role
	}
	return role
}

// Key reduces a header or a keyword to its letters and digits, in lower case,
// up to any bracket: "Table Chance (%)" becomes "tablechance".
func Key(text string) string {
	text = Narrow(text)
	if i := strings.IndexAny(text, "([【"); i > 0 {
		text = text[:i]
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// RoleOf returns the role that a header names, or "".
func RoleOf(header string) Role {
	if header == "#" {
		return Serial
	}
	if len(header) > 100 || header == "" || isDigits(header) {
		return ""
	}
	// A unit may follow without brackets, and a translation on a line of its own.
	first, second, _ := strings.Cut(header, "\n")
	key := Key(unitPattern.ReplaceAllString(Narrow(first), ""))
	if role := roles[key]; role != "" {
		return role
	}
	// Chinese qualifies a weight freely, as in 出现权重; but that of a group, a table or a total is another thing.
	if kind, ok := strings.CutSuffix(strings.TrimSuffix(key, "值"), "权重"); ok && !strings.ContainsAny(kind, "组表总") {
		return Weight
	}
	return roles[Key(second)]
}

// knownRoles counts the different roles that cells name.
func knownRoles(cells []string) int {
	seen := map[Role]bool{"": true}
	for _, cell := range cells {
		seen[RoleOf(cell)] = true
	}
	return len(seen) - 1
}

// typePattern matches, as Key spells them, the cells of the rows that game data
// sheets keep under the header: types, and whether client or server reads a column.
var typePattern = regexp.MustCompile(`^(u?int(8|16|32|64)?|integer|long|short|float(32|64)?|double|decimal|real|num|number|numeric|` +
	`str|string|text|varchar|bool|boolean|enum|expr|client|server|both|c|s|cs|sc|` +
	`整数|整型|浮点|浮点数|浮点型|小数|数字|数值|字符串|字符|文本|布尔)$`)

var (
	// idPattern matches the heading of a column of ids: pool_id, PoolID or 卡池id, but not "paid".
	idPattern = regexp.MustCompile(`(?i:(^|[^a-z])ids?)$|[a-z](Id|ID)s?$|[编編][号號]$`)
	// labelPattern matches, as Key spells them, other headings of numbers that only label a row.
	labelPattern = regexp.MustCompile(`^(rank|level|year|code|排名|等级|等級|年份)$`)
)
