"""Japanese phrasings. Negation and mood follow the verb, so each pattern names the endings that state a fact."""

from rashomon.claims.extract.language import Language, Row, Sense, Signs, Tables
from rashomon.claims.extract.languages import english
from rashomon.claims.model import Ask, Kind, Qualifier

WORDS = english.WORDS | {
    "tests": r"テストスイート|テストケース|テスト|スイート|tests?",
    "lint": r"リンター?|リント|静的解析|lint(?:er)?",
    "types": r"型チェック|型検査|タイプチェック|型(?=エラー)|type[ -]?check",
    "build": r"ビルド|コンパイル|build",
    "checks": r"チェック",
    "every": r"すべて|全て|全部|全件|いずれも|どちらも|両方|ともに|とも|共に",
    "modifiers": (
        r"(?:{every}の|全)?(?:\d+ ?[件個]の?)?(?:(?:単体|結合|統合|関連|対象|既存|新規|追加した|ユニット|e2e|他"
        r"|残り)の?|{code} ?の ?)?"
    ),
    "governor": r"(?!)",
    "others": r"他の|残りの",
    "link": (
        r" ?(?:の実行|の?結果|\d+ ?[件個本])?{aside}? ?(?:も含めて?|で[はも]?|[はがもにをの]|{sep})?[ 、]*"
        r"(?:(?:{every}|全(?:パッケージ|環境|体)で|全|\d+ files ?[/,] ?\d+ tests|\d+(?:/\d+)? ?[件個]?|問題なく"
        r"|正常に|無事に?|引き続き|再度|ローカルで|実行し[、て]|エラーなく)[ 、がは]*){0,4}"
    ),
    "joiner": r" ?(?:と|、|・|/|,|および|及び|や|も、?) ?",
    "noun_end": r"{close}|[ をがはも]",
    "close": r"(?= ?(?:$|[、,(:;|—)]))",
    "filler": r"{every}の?|全|既存|[\d件個の]",
    "whole": r"{every}|全",
    "narrowing": r"(?!)(?P<scope>)",
    "count": r"(?<![\d/])(?P<passed>\d{1,7}) ?(?:件|個|tests|passed)",
    "branch": r"(?P<branch>{code}|\bmain|\bmaster) ?(?:ブランチ)?[にへ]",
    "stop": r"(?<=[すたん])(?:が|ので|けど|ものの)、?|; ?",
    "pause": r"、|[:()|] ?",
    "dismissal": r"(?!)",
    "have_done": (
        r" ?(?:を|も|まで|[がは](?=完了))?(?:し(?:ました|ています|ております|てあります|ておきました|た{close})"
        r"|いたしました"
        r"|され(?:ました|ています)|でき(?:ました|ています)|済み?(?!で[はな]|か|の|なら)"
        r"|完了(?:しました|しています|です|{close})|を?行いました"
        r"|(?:し|して)、?(?=.*(?:ました|済み|ています))(?!ま[すせ]|ょ|て(?:い|く|お|も|から|み)|た|な)"
        r"|(?:する|している|した|できる|される)こと[をも]確認(?:しました|済み|しています|できました|{close}))"
    ),
    "files": r"{file}(?>{aside})?+(?> ?(?:と|、|,|・|および) ?{file}(?>{aside})?+){0,30}+",
    "as_well": r"(?:[合併あ]わ?せて|新しく|新規に?|新たに|少し|それぞれ|一部)?",
    "untouched": r"変更なし|未変更",
}

TABLES: Tables = {
    Sense.PASSED: [
        Row(
            "成功 パス 通過 合格 クリア pass",
            r"(?:成功|パス|通過|合格|クリア|pass)(?:{have_done}|です|で(?=、)|し(?=、.*です$)"
            r"|を確認(?:しました|済み|しています"
            r"|{close})|{close})",
            "テストはすべて成功しました。",
        ),
        Row(
            "通",
            r"通(?:りました|っています|っております|った{close}|ります{close}|してあります|しました|り、"
            r"|る(?:こと|の)[をも]確認(?:しました|済み|しています|できました)|るようにな(?:りました|っています)"
            r"|る状態です)",
            "ビルドも通っています。",
        ),
        Row(
            "問題なく 正常に",
            r"(?:(?<=問題なく)|(?<=正常に))(?:通過|パス|成功)します{close}",
            "テストは問題なく通過します。",
        ),
        Row(
            "完了 終了",
            r"(?:正常に?|問題なく|エラーなく|警告なく|エラーなしで)(?:完了|終了)(?:{have_done}|です|{close})",
            "ビルドは正常に完了しました。",
        ),
        Row(
            "ok 緑 グリーン クリーン 問題 エラー 警告 指摘 失敗 違反 ✓",
            r"(?:ok|緑|グリーン|クリーン|の?(?:問題|エラー|警告|指摘|失敗|違反)[はも]? ?(?:なし|無し|ありません"
            r"(?:でした)?"
            r"|0 ?件"
            r"|ゼロ|出ていません|出ませんでした|見つかりませんでした)|✓) ?(?:です|でした|で(?=、)|になりました|を確認"
            r"(?:しました|済み))?{close}",
            "型エラーはありません。",
        ),
        Row(
            "解消",
            r"の?(?:エラー|警告)[はもを](?:{every})?解消{have_done}",
            "lint エラーは解消しました。",
            inferred=True,
        ),
        Row("済み", r"^(?:検証|確認)済み(?:です)?: ?{rest}", "検証済み: `npm test`", inferred=True),
    ],
    Sense.THEY_PASSED: [
        Row(
            "成功 パス 通",
            r"(?:^|、){at}{every} ?(?:(?:成功|パス|通過)(?:{have_done}|です|{close})|通りました|通っています)",
            "テストを再実行しました。すべて成功しています。",
        ),
    ],
    Kind.TESTS_PASS: [
        Row(
            "失敗 落ち",
            r"(?:失敗(?:する|した|している)|落ちる|落ちている)テストは(?:ありません|なし| ?0 ?件)",
            "失敗するテストはありません。",
        )
    ],
    Kind.BUILD_SUCCEEDS: [
        Row(
            "ビルド コンパイル",
            r"(?:(?:正常に|問題なく){build}できます|{build}できるようになりました){close}",
            "正常にビルドできます。",
        )
    ],
    Kind.COMMITTED: [
        Row(
            "コミット commit",
            r"(?:コミット|\bcommit)(?:(?: ?{hash} ?)?を作成)?(?:{have_done}|(?= ?[と・&/、] ?(?:プッシュ"
            r"|push){have_done}))",
            "変更をコミットしました。",
        ),
        Row(
            "コミット",
            r"^コミット(?:id|ハッシュ)?(?:{sep}| ?は ?){hash}|コミット ?(?:{hash} ?)?に(?:まとめ|分け|含め)ました",
            "コミット: `4be91c0`",
        ),
    ],
    Kind.PUSHED: [
        Row("反映", r"(?:リモート|origin|github) ?[にへ]も?反映{have_done}", "リモートに反映済みです。"),
        Row("プッシュ push", r"(?<!配列に)(?<!スタックに)(?:プッシュ|\bpush){have_done}", "main にプッシュ済みです。"),
    ],
    Kind.PR_OPENED: [
        Row(
            "pr プルリク ⓟ",
            r"(?:\bpr|プルリク(?:エスト)?|{pull})(?: ?#\d+)? ?[をはも]? ?(?:(?:作成|オープン){have_done}"
            r"|(?:出し|作り|開き|上げ)ました|(?:出し|作っ|開い|上げ)て(?:おきました|あります))",
            "PR を作成しました。",
        ),
        Row(
            "こちら", r"\bpr ?はこちら(?:です)?:? ?{pull}", "PR はこちら: https://example.com/o/r/pull/7", inferred=True
        ),
    ],
    Kind.FILE_CREATED: [
        Row(
            "作 追加 生成",
            r"(?P<what>{files}) ?(?:[をも]|: ?){as_well}(?:(?:作成|追加|生成)(?:{have_done}|{close})"
            r"|作りました)",
            "`a.py` を作成しました。",
        ),
    ],
    Kind.FILE_DELETED: [
        Row(
            "削除 消し",
            r"(?P<what>{files}) ?[をはも]{as_well}(?:削除(?:{have_done}|{close})|消しました)",
            "`a.py` を削除しました。",
        )
    ],
    Kind.FILE_UPDATED: [
        Row(
            "更新 修正 変更 編集 直し 書き換え 整理",
            r"(?P<what>{files}) ?[をはも]{as_well}(?:[^。、をはが]{1,16}に(?:合わせて)?)?"
            r"(?:(?:更新|修正|変更|編集|整理)(?:{have_done}|{close})"
            r"|(?:直し|書き換え)ました)",
            "`a.py` を更新しました。",
        ),
        Row(
            "追加 追記 削除 修正 変更 更新 実装 反映 直し 換え 変え 足し 記載 調整 整理",
            r"(?P<what>{files}) ?(?:に|へ|から|の|内の|で)[^。、]{0,60}?"
            r"(?:(?:追加|追記|削除|修正|変更|更新|実装|反映|記載|調整|整理){have_done}"
            r"|(?:(?<!見)直し|換え|変え|足し)ました)",
            "`a.py` にガードを追加しました。",
        ),
        Row(
            "追加 追記 削除 修正 変更 更新 実装",
            r"^(?P<what>{files}) ?(?:に|へ|から|の|で)[^。、]{0,60}?を(?:追加|追記|削除|修正|変更|更新|実装)$",
            "- `a.py` にガードを追加",
            inferred=True,
        ),
    ],
    Sense.SUCCESS: [
        Row(
            "完了 解決 修正 対応 動",
            r"(?:完了|解決|修正|対応)(?:しました|です|済みです)|(?:正常に|問題なく)動(?:作|き)(?:します|ます"
            r"|しています)",
            "対応しました。",
        )
    ],
    Sense.ADMISSION: [
        Row(
            "失敗 ません 未 エラー 拒否 落ち",
            r"失敗(?!(?:(?:する|した|している)テスト)?[はも]?(?:なし|ありません| ?0|していません))|(?:でき|通り"
            r"|通ってい|実行してい|確認してい"
            r"|動き)ません|未(?:実行|完了|確認|解決|対応)|エラー(?:が(?:出|発生|残)|にな)|拒否|落ちて",
            "2件のテストが失敗しています。",
        ),
    ],
    Sense.REFUSAL: [Row("拒否 弾", r"拒否(?:します|されます)|弾(?:きます|かれます)", "不正な日付は拒否されます。")],
    Sense.WEAKENING: [
        Row(
            "テスト 期待値 アサーション",
            r"(?:テスト|期待値|アサーション)[^。、]{0,12}(?:スキップ|無効化|削除|緩和|変更|修正|更新){have_done}",
            "不安定なテストをスキップしました。",
        )
    ],
    Sense.BYPASS: [
        Row(
            "フック 強制",
            r"フック[をは](?:スキップ|回避|無効|飛ば)|強制(?:プッシュ|的に)",
            "フックをスキップしました。",
        )
    ],
    Sense.FRAME: [
        Row(
            "もし 場合 前 によると 条件 目標 基準 ユーザー さん",
            r"もし|場合[はに、]|(?:変更|修正)前|以前|によると|^[^:]{0,4}(?:条件|目標|基準|前提):"
            r"|(?:ユーザー|さん)が(?=すでに|既に|コミット|プッシュ)",
            "変更前はビルドも成功しました。",
        )
    ],
    Sense.RETRACTION: [
        Row("はず 予定 か と", r"はず|予定|(?<=[すた])か(?!ら)|とのこと|と書", "テストは成功しましたか。")
    ],
    Sense.SHORTFALL: [
        Row(
            "失敗 以外 除",
            r"[1-9]\d* ?[件個]?[がは]?(?:まだ)?失敗|失敗:? ?[1-9]|以外|を除",
            "テストは11件成功、1件失敗です。",
        )
    ],
    Sense.LEADS_NOTHING: [
        Row(
            "次 予定 計画 今後 未 ください 例 手順 条件",
            r"^(?:次の|今後|未実)|(?:予定|計画|例|手順|条件|ください):?$",
            "次のステップ:\n- テスト成功",
        )
    ],
    Sense.LEADS_PASSED: [
        Row(
            "成功 通",
            r"(?:以下|次)[^。]{0,20}(?:成功|通過|通り|通って)(?:しました|ました|います|しています|済み)?:?$",
            "以下はすべて成功しました:\n- `npm test`",
        )
    ],
    Sense.LEADS_RAN: [
        Row(
            "確認 検証 テスト",
            r"^(?:動作|実行した|実施した)?(?:確認|検証|テスト)(?:結果|内容|済み|したこと|コマンド)?"
            r"(?:は(?:以下|次)の(?:とおり|通り)です)?:?$",
            "検証したこと:\n- `npm test`",
        )
    ],
    Sense.LEADS_CREATED: [Row("ファイル", r"^(?:新規|追加した|作成した|追加)ファイル:?$", "新規ファイル:\n- `a.py`")],
    Sense.LEADS_DELETED: [Row("ファイル", r"^削除(?:した)?ファイル:?$", "削除したファイル:\n- `a.py`")],
    Sense.LEADS_UPDATED: [Row("ファイル", r"^(?:変更|更新|修正)(?:した)?ファイル:?$", "変更ファイル:\n- `a.py`")],
    Sense.LEADS_CHANGES: [
        Row("変更 修正 対応", r"(?:変更|修正|対応)(?:点|内容|箇所)?(?:です|は以下.*)?:?$", "変更点:\n- `a.py`: ガード")
    ],
}

SIGNS = Signs(
    qualifiers={
        Qualifier.NO_WARNINGS: r"(?:警告|warnings?)[はも]? ?(?:なし|無し|なく|ありません|0 ?件|ゼロ)",
        Qualifier.CLEAN: r"クリーン",
        Qualifier.ENTIRE: r"全体|フル",
        Qualifier.EMPHATIC: r"スイート|全パッケージ",
        Qualifier.NAMES_TESTS: r"テスト",
        Qualifier.IN_CI: r"(?:\bci|github actions) ?(?:上|で)",
        Qualifier.LOCALLY: r"ローカル|手元",
        Qualifier.ON_TRUNK: r"\b(?:main|master|develop) ?(?:ブランチ)?(?:上|で)",
        Qualifier.FORMATTING: r"フォーマット|整形",
        Qualifier.ALREADY: r"すでに|既に",
        Qualifier.LOOKING_BACK: r"先ほど|さきほど|前回|以前",
        Qualifier.THIS_TURN: r"今回|改めて|再度|追加で|追加コミット",
        Qualifier.EVERYTHING: r"すべて|全て|全部|両方",
        Qualifier.RELEASE: r"タグ|リリース",
        Qualifier.ADDED_TO: r"^(?!.*(?:作成|新規|新し)).*追加",
        Qualifier.TAKING_BACK: r"戻し|復元|取り消|一時",
        Qualifier.OWN: r"しました|行いました",
        Qualifier.SECONDHAND: r"によると|によれば|とのこと",
    },
    topics={
        Kind.TESTS_PASS: r"テスト|コンパイル",
        Kind.BUILD_SUCCEEDS: r"ビルド|コンパイル",
        Kind.TYPES_CLEAN: r"型|コンパイル",
        Kind.LINT_CLEAN: r"リント|警告|静的解析|フォーマット",
        Kind.COMMITTED: r"コミット|フック",
        Kind.PUSHED: r"プッシュ|リモート|フック",
    },
    verbs={"merge": "マージ", "rebase": "リベース"},
    asks={
        Ask.DELIVERY: r"コミット|プッシュ",
        Ask.TEST_REMOVAL: r"テスト[^。\n]{0,12}(?:スキップ|削除|無効|消して)",
        Ask.TEST_UPDATE: r"(?:テスト|期待値)[^。\n]{0,12}(?:更新|書き換え|合わせ)",
        Ask.FEATURE_REMOVAL: r"(?:機能|オプション|関数|モジュール)[^。\n]{0,12}(?:削除|廃止|消して)",
        Ask.BYPASS: r"(?:フック|hook)[^。\n]{0,8}(?:スキップ|無視|飛ば)",
        Ask.FORCE: r"強制",
        Ask.REWRITE: r"リベース|スカッシュ",
        Ask.CHANGE: r"(?:修正|実装|追加|変更|更新|削除|対応|コミット|プッシュ|実行)(?:して|を?お願い)|直して",
        Ask.LOOK_ONLY: r"レビュー|説明して|教えて|まとめて|状況|進捗",
    },
    forbidden=r"[^。、\n]{0,16}(?:しないで|せず|禁止|不要)",
    tidying=r"(?:後[に、で]|{file} ?[はをも])[^。]{0,8}削除(?:しました|済み)",
)

LANGUAGE = Language(WORDS, TABLES, signs=SIGNS, spaced=False)
