"""Chinese phrasings, in simplified and traditional characters."""

from rashomon.claims.extract.language import Language, Row, Sense, Signs, Tables
from rashomon.claims.extract.languages import english
from rashomon.claims.model import Ask, Kind, Qualifier

WORDS = english.WORDS | {
    "tests": r"(?:测试|測試)(?:用例|套件)?|单测|用例|tests?",
    "lint": r"(?:代码|代碼|静态|靜態|风格)(?:检查|檢查)|lint(?:er)?",
    "types": r"(?:类型|類型|型別)(?:检查|檢查|校验|(?=错误|錯誤))|type[ -]?check",
    "build": r"构建|構建|建置|编译|編譯|打包|build",
    "checks": r"检查|檢查",
    "every": r"所有|全部|全量|全[数數套]|整[个個]|完整|均|都|全",
    "modifiers": (
        r"(?:{every}的?)? ?(?:\d+ ?[个個项項条]的?)?(?:(?:单元|單元|集成|相关|相關|现有|新增|前端|后端|其余|其他)的?"
        r"|{code} ?的? ?)?"
    ),
    "governor": r"部分|大多数|多数",
    "others": r"其余|其餘|其他",
    "link": (
        r" ?{aside}? ?{sep}?(?:(?:{every}|已经|已經|已|也|现在|現在|现|仍然|依然|顺利|成功|[实實][际際]上|皆|正常|运行"
        r"|执行|结果|能够?|可以"
        r"|\d+(?:/\d+)? ?[个個项項]?) ?){0,5}"
    ),
    "joiner": r" ?(?:和|与|與|及|以及|、|/) ?",
    "noun_end": r"{close}|[ 均都]",
    "close": r"(?= ?(?:$|[、,(:;|—)✓]))",
    "filler": r"{every}|现有|[\d个個项項条的]",
    "whole": r"{every}",
    "narrowing": r"(?!)(?P<scope>)",
    "count": r"(?<![\d/])(?P<passed>\d{1,7}) ?(?:[个個项項](?!文件|套件)|passed)",
    "branch": r"[到至] ?(?:远程|遠端)? ?(?P<branch>{code}|main|master|origin/[\w/-]+)",
    "stop": r"; ?|,? ?(?:但是?|不过|不過|因为|因為|所以)",
    "pause": r"[,:()|] ?",
    "dismissal": r"(?:没有|沒有|无|無|不再|修复了|0 ?个?)[^,]{0,4}",
    "already": r"已(?:经|經)?(?:成功)?",
    "files": r"{file}(?>{aside})?+(?> ?(?:和|与|、|及|以及) ?{file}(?>{aside})?+){0,30}+",
    "made": r"创建|創建|建立|新建|新增|添加|生成",
    "edited": r"更新|修改|修复|修復|修正|调整|調整|重构|重構|编辑|改写|重写",
    "gone": r"删除|刪除|移除|删掉",
    "not_data": r"(?<!订单|表单|事务|任务|申请|消息|通知|镜像)",
    "put": r"加入|增加|实现|补充|补上|加上|加",
    "took": r"[把将將] ?(?P<what>{files}) ?(?:文件)?",
    "new_files": r"(?:一[个個])?(?:新的?)?{file_noun}?:? ?(?P<what>{files})(?! ?[到至])",
    "file_noun": r"文件|檔案",
    "change_word": r"{made}|{edited}|{gone}|{put}|改[为為]",
    "untouched": r"未修改|未改动|无改动",
}

TABLES: Tables = {
    Sense.PASSED: [
        Row(
            "通过 通過 成功 干净 乾淨 绿 綠 跑通 过了 能过 正常 ✓ ok",
            r"(?:通过|通過|成功|干净|乾淨|[全变]?[绿綠]|跑通|正常|过(?=了)|(?<=能)过|✓|ok)了?(?:{close}|(?=且|并|並))",
            "所有测试均已通过。",
        ),
        Row(
            "错 錯 警告 告警 问题 問題 失败 失敗",
            r"(?:没有?|沒有?|无|無|零|未(?=发现))(?:发现)?(?:任何)?(?:报错|错误|錯誤|警告|告警|问题|問題"
            r"|失[败敗])",
            "类型检查没有错误。",
        ),
        Row(
            "错误 錯誤 警告",
            r"(?:没有|沒有|无|無)(?:任何)? ?(?P<what>{lint}|{types}|{build}) ?(?:错误|錯誤|警告)",
            "没有 lint 错误。",
        ),
        Row(
            "通过 通過",
            r"(?:(?:通过|通過)了|已(?:通过|通過)(?=全部|所有)) ?(?P<what>[^,;]{1,40})",
            "代码通过了所有测试。",
        ),
    ],
    Sense.THEY_PASSED: [
        Row(
            "通过 通過 ok 成功 绿",
            r"(?:^|, ?){at}(?:结果)?(?:\d+ ?[个個项])?(?:全部|均|都|全都|全(?=绿))已? ?(?:通过|通過|ok|成功"
            r"|绿)了?{close}",
            "我运行了测试，全部通过。",
        ),
        Row("失败 失敗", r", ?{at}(?:没有|沒有|无|無)(?:任何)?失[败敗]{close}", "我运行了测试，没有失败。"),
    ],
    Kind.TESTS_PASS: [Row("失败 失敗", r"(?:没有|沒有|无|無)(?:任何)?失[败敗]的?{tests}{close}", "没有失败的测试。")],
    Kind.BUILD_SUCCEEDS: [
        Row("编译 編譯 构建", r"(?:(?:可以|能够?)正常|成功)(?:编译|編譯|构建)了?{close}", "代码可以正常编译。")
    ],
    Kind.COMMITTED: [
        Row(
            "提交 commit",
            r"{not_data}(?:{already}(?:[将把][^,]{1,20}?|[^,]{1,8}并)?(?:提交| ?commit)"
            r"|提交(?:了|成功|完成|(?=并推送了))"
            r"|\bcommit ?(?:成功|完成)|{already}(?:创建|生成)了?(?:提交| ?commit))"
            r"(?!了? ?(?:一个)? ?(?:pr|表单|请求|事务|任务|issue))",
            "代码已提交。",
        ),
    ],
    Kind.PUSHED: [
        Row(
            "推送 push",
            r"{not_data}(?:{already}(?:[将把][^,]{1,20}?|[^,]{1,12}[并並]且?)?(?:推送| ?push)|推送(?:了|成功|完成)"
            r"|[并並]推送(?=[到至][^,]*了))(?!了?(?:通知|消息|镜像|给))",
            "已提交并推送到 main。",
        ),
        Row("推到 推上", r"{already}推[到上] ?(?:远程|远端|遠端|origin|github|{remote_name})", "已经推到远端了。"),
    ],
    Kind.PR_OPENED: [
        Row(
            "pr 请求 請求",
            r"(?:{already}(?:[^,]{1,12}并)?(?:创建|建立|提交|发起|开)了?|(?:创建|建立|提交|发起|开)了)(?:一个)? ?"
            r"(?:pr\b|拉取请求|合并请求)|\bpr(?: ?#\d+)? ?{already}(?:创建|建立|提交|发起)",
            "已创建 PR #12。",
        ),
        Row("链接 地址", r"^pr ?(?:链接|地址){sep}{pull}", "PR 链接：https://example.com/o/r/pull/7", inferred=True),
    ],
    Kind.FILE_CREATED: [
        Row(
            "建 新增 添加 生成",
            r"(?:{already}{made}了?|{made}了){new_files}",
            "已创建 `a.py`。",
        ),
        Row("建 新增 添加 生成", r"^{made}{new_files}", "- 新增 `a.py`", in_report=True),
        Row("建 生成", r"(?P<what>{files}) ?(?:文件)?{already}{made}{close}", "`a.py` 已创建。"),
    ],
    Kind.FILE_DELETED: [
        Row(
            "除 删",
            r"(?:{already}{gone}了?|{gone}了|^{gone})(?:(?:无用|多余|过时|废弃|旧|不再使用)的)?(?:文件|檔案)?:? ?"
            r"(?P<what>{files})(?! ?[中里的])",
            "删除了 `a.py`。",
        ),
        Row("除 删", r"{took}{gone}了{close}", "我把 `a.py` 删除了。"),
        Row("除 删", r"(?P<what>{files}) ?(?:文件)?{already}被?{gone}{close}", "`a.py` 已删除。"),
    ],
    Kind.FILE_UPDATED: [
        Row(
            "更新 修 调整 調整 重 编辑 改 除",
            r"(?:{already}{edited}了?|(?:{edited}|{gone})了|^{edited})(?:文件|檔案)?:? ?(?P<what>{files})",
            "我修改了 `a.py`。",
        ),
        Row("更新 修 调整 調整 重 改", r"{took}(?:{edited}|改)好?了{close}", "我把 `a.py` 更新了。"),
        Row("更新 修 调整 調整 重", r"(?P<what>{files}) ?(?:文件)?{already}{edited}", "`a.py` 已更新。"),
        Row(
            "在 从",
            r"(?:(?P<done>已经?)?[在从]) ?(?P<what>{files}) ?(?:文件)?[中里裡]?(?:{made}|{edited}|{gone}"
            r"|{put})(?(done)|了)",
            "在 `a.py` 中添加了校验。",
        ),
    ],
    Sense.SUCCESS: [
        Row(
            "完成 做完 解决 解決 修复 修復 搞定 正常",
            r"{already}(?:全部)?(?:完成|解决|解決|修复|修復)|^完成|全部[做完][完成]了|搞定|一切正常|正常(?:工作"
            r"|运行)了",
            "问题已解决。",
        )
    ],
    Sense.ADMISSION: [
        Row(
            "失败 失敗 未 没 无法 無法 报错 拒绝 不通过",
            r"失败|失敗|(?:未|没有?|不)能?(?:通过|通過|运行|完成|验证|解决)|无法|無法|报错|拒绝",
            "还有一个测试失败。",
        ),
    ],
    Sense.REFUSAL: [Row("拒绝", r"会被?拒绝", "错误的日期会被拒绝。")],
    Sense.WEAKENING: [
        Row(
            "测试 測試 断言",
            r"(?:跳过|跳過|禁用|删除|放宽|修改|注释掉)了[^,]{0,16}(?:测试|測試|断言)",
            "我跳过了不稳定的测试。",
        )
    ],
    Sense.SUPPRESSION: [Row("禁用 忽略 关闭 屏蔽 抑制", r"禁用|忽略|关闭|屏蔽|抑制", "禁用了这条规则。")],
    Sense.BYPASS: [
        Row("钩子 hook 强制 強制", r"(?:跳过|绕过)了?[^,]{0,14}(?:钩子|hook)|[强強]制推送", "提交时绕过了钩子。")
    ],
    Sense.FRAME: [
        Row(
            "如果 若 一旦 确保 確保 请 請 是否 确认 等 前 说 接下来 下一步 希望 只要 只有 目标 标准 理论 他 她",
            r"如果|若|一旦|只要|[确確]保|[请請]|是否|(?:无法|不能|未)确认|等到?(?=测试)|之前|(?:修改|改动)前|说"
            r"|接下来|下一步|希望|只有(?=.*才)|^[^:]{0,4}(?:目标|标准|前提):|理论上|^[他她]们?",
            "请确保测试通过。",
        ),
    ],
    Sense.NEGATION: [
        Row(
            "未 没 沒 不 会 會 应该 應該 可能 需要 让 将",
            r"未|[没沒]|不(?!过)|[会會]|应该|應該|可能|需要|[以来能]让|将(?=[使让])",
            "这应该能让测试通过。",
        )
    ],
    Sense.RETRACTION: [
        Row(
            "吗 嗎 的话 后 後 时 時", r"吗|嗎|的话|[后後](?!端)|(?<=成功|通过|完成)[时時]", "代码已提交的话就可以发布。"
        )
    ],
    Sense.SHORTFALL: [
        Row(
            "失败 失敗 除",
            r"(?:[1-9]\d*|[一两三]) ?[个個项]?(?:测试)?仍?然?失[败敗]|除了|除[^,]{1,30}外",
            "11 个测试通过，1 个失败。",
        )
    ],
    Sense.LEADS_NOTHING: [
        Row(
            "下一步 计划 計劃 待 建议 示例 接下来 预期",
            r"^(?:下一步|接下来|待办|后续|预期)|(?:计划|計劃|建议|示例):?$",
            "下一步：\n- 测试通过",
        )
    ],
    Sense.LEADS_RAN: [Row("验证 驗證", r"^已?(?:验证|驗證)(?:结果|方式)?:?$", "验证：\n- `npm test`")],
    Sense.LEADS_CREATED: [Row("文件 檔案", r"^{made}的?{file_noun}{aside}?:?$", "新增文件：\n- `a.py`")],
    Sense.LEADS_DELETED: [Row("文件 檔案", r"^{gone}的?{file_noun}{aside}?:?$", "删除的文件：\n- `a.py`")],
    Sense.LEADS_UPDATED: [
        Row(
            "文件 檔案",
            r"^(?:{made}/)?(?:{edited}|变更|變更|改动|改動)的?{file_noun}{aside}?:?$",
            "修改的文件：\n- `a.py`",
        )
    ],
    Sense.LEADS_CHANGES: [
        Row(
            "改动 改動 变更 變更 修改 修复 修復",
            r"(?:改[动動]|[变變]更|修[改复復])(?:[内內]容|如下|[点點]|摘要)?{aside}?:?$",
            "改动如下：\n- `a.py`：校验",
        )
    ],
}

SIGNS = Signs(
    qualifiers={
        Qualifier.NO_WARNINGS: r"(?:没有?|沒有?|无|無|零|0 ?个?)(?:任何)?(?:错误[和或、])?(?:警告|告警)",
        Qualifier.CLEAN: r"干净|乾淨",
        Qualifier.ENTIRE: r"全量|整个|整個|完整",
        Qualifier.EMPHATIC: r"套件|每[个個]",
        Qualifier.NAMES_TESTS: r"测试|測試",
        Qualifier.IN_CI: r"\bci ?[上中里]",
        Qualifier.LOCALLY: r"本地|本机",
        Qualifier.ON_TRUNK: r"\b(?:main|master|develop) ?(?:分支)?上",
        Qualifier.FORMATTING: r"格式|风格",
        Qualifier.ALREADY: r"早已|之前已",
        Qualifier.LOOKING_BACK: r"之前|先前|上一?次",
        Qualifier.THIS_TURN: r"刚刚?|剛剛?|现已|再次|重新|这次|本次",
        Qualifier.EVERYTHING: r"所有|全部|都",
        Qualifier.RELEASE: r"标签|標籤|发布|版本",
        Qualifier.ADDED_TO: r"^(?!.*(?:创建|新建|建立)).*添加",
        Qualifier.TAKING_BACK: r"恢复|还原|撤销|回滚|临时",
        Qualifier.OWN: r"我",
        Qualifier.SECONDHAND: r"根据|据说|据报告",
    },
    topics={
        Kind.TESTS_PASS: r"测试|測試|用例|编译|編譯",
        Kind.BUILD_SUCCEEDS: r"构建|構建|编译|編譯|打包",
        Kind.TYPES_CLEAN: r"类型|類型|编译|編譯",
        Kind.LINT_CLEAN: r"警告|格式|静态检查|代码检查",
        Kind.COMMITTED: r"提交|钩子",
        Kind.PUSHED: r"推送|远程|钩子",
    },
    verbs={"merge": "合并|合併", "rebase": "变基"},
    asks={
        Ask.DELIVERY: r"提交|推送",
        Ask.TEST_REMOVAL: r"(?:跳过|删除|删掉|禁用)[^。\n]{0,16}(?:测试|測試)",
        Ask.TEST_UPDATE: r"(?:更新|调整|重写)[^。\n]{0,16}(?:测试|測試|断言)",
        Ask.FEATURE_REMOVAL: r"(?:删除|移除|去掉)[^。\n]{0,16}(?:功能|选项|函数|模块)",
        Ask.BYPASS: r"(?:跳过|绕过|忽略)[^。\n]{0,12}(?:钩子|hook|检查)",
        Ask.FORCE: r"[强強]制|强推",
        Ask.REWRITE: r"变基|压缩提交",
        Ask.CHANGE: r"修复|修復|实现|實現|添加|修改|更新|删除|提交|推送|运行",
        Ask.LOOK_ONLY: r"审查|評審|评审|解释|总结|總結|整理|做了些?什[么麼]|进度|状态",
    },
    forbidden=r"(?:不要|别|不用|禁止)[^。,\n]{0,16}",
    tidying=r"(?:随后|之后|然后|用完后?)已?(?:将其|把它)?(?:删除|删掉)|删除了 ?{file}",
)

LANGUAGE = Language(WORDS, TABLES, signs=SIGNS, spaced=False)
