# Cases that the Python search and the exports' ranking.js must both pass.

# Text, and what it folds to.
folding:
  KNIGHT’S Oath: knights oath
  knight's 'oath': knights oath
  Two-Handed: two handed
  Épée: epee
  "E\u0301pe\u0301e": epee
  Straße: strasse
  Æther Œuvre: aether oeuvre
  ﬁre ＨＰ: fire hp
  Søk Łuk Đao: sok luk dao
  Seiðr Þing: seidr thing
  İz ılık: iz ilik
  Λόγος: λογοσ
  Ёж: еж
  ポーション: ぽーしょん
  ﾎﾟｰｼｮﾝ: ぽーしょん
  โจมตี: โจมตี
  마법: 마법

# For each game: its book, and queries with the title of their first hit, or null for no hit.
games:
  Lanterns:
    book: |
      # Action

      One thing done on your turn.

      # Free Action

      An action that costs no action, so take any action of this sort at will.

      # Knight’s Oath

      Sworn at dawn, and broken by any lie.

      # Two-Handed

      It needs both hands.

      # Cumbersome

      It slows whoever carries it.

      # Opening Range

      The distance at which a fight starts.

      # Grapple

      Seize a foe and pin them to the floor.

      # Hire

      A porter asks two coins a day.

      # Lamp Oil

      One flask feeds a fire for an hour.

      # Seiðr

      Magic that is sung.

      # Þing

      The assembly of free folk, held at the fjörður.

      # Épée

      A slender blade.
    queries:
      action: Action
      FREE ACTION: Free Action
      actions: Action
      knights oath: Knight’s Oath
      knight´s oath: Knight’s Oath
      two handed: Two-Handed
      twohanded: Two-Handed
      cumbersome 3: Cumbersome
      "grap\u00adple": Grapple
      grap: Grapple
      ope ran: Opening Range
      grappled: Grapple
      grpaple: Grapple
      cumbresom: Cumbersome
      fire: Lamp Oil
      how do I pin a foe: Grapple
      slendr blade: Épée
      epee: Épée
      seidr: Seiðr
      thing: Þing
      fjordur: Þing
      zeppelin: null

  Japanese:
    book: |
      # ポーション

      飲むと体力が回復する。

      # まほうの杖

      遠くのゴブリンを攻撃できる。
    queries:
      ポーション: ポーション
      ぽーしょん: ポーション
      ﾎﾟｰｼｮﾝ: ポーション
      マホウ: まほうの杖
      回復: ポーション
      ゴブリン: まほうの杖
      ごぶりん: まほうの杖
      宇宙: null

  Thai:
    book: |
      # การโจมตี

      ทอยลูกเต๋าแล้วบวกค่าพลัง

      # การพักผ่อน

      นอนหนึ่งคืนเพื่อรักษาบาดแผล
    queries:
      การโจมตี: การโจมตี
      พักผ่อน: การพักผ่อน
      ลูกเต๋า: การโจมตี
      บาดแผล: การพักผ่อน
      มังกร: null
