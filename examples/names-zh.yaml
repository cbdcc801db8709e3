# Chinese names for the published page of loot/banner.yaml: see docs/publishing.md.
ember_witch: 余烬魔女
tide_knight: 潮汐骑士
moss_oracle: 苔原先知
storm_bow: 风暴之弓
iron_fan: 铁扇
glass_staff: 琉璃杖
stardust: 星尘
tag:legend: 传说
tag:epic: 史诗
