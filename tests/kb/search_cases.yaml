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
# Its `lists` are queries with all of their hits, in order.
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

  Marsh:
    book: |
      # Chapter 1: Monsters

      They haunt the marsh.

      ## Reed Wyrm

      *Huge dragon*

      **Armor Class** 19 (scales)

      **Speed** 30 ft., fly 60 ft.

      **Threat** 2

      **Daño** 2d6

      **Bounty** 1,500 gp

      It breathes fog.

      ## Bog Moth

      *Tiny beast*

      **Armor Class** 9

      **Speed** fly 20 ft.

      **Threat** 1/4

      **Daño** 1d4

      **Bounty** 5sp

      It eats wool.

      ## Mud Ox

      *Huge beast*

      **Armor Class** 12

      **Speed** 20 ft., swim 20 ft.

      **Threat** 2

      **Daño** 1d6

      **Bounty** 20 gp

      It sleeps in fog.

      ## Elder Wyrm

      *Huge dragon*

      **Armor Class** 21

      **Speed** butterfly stroke 40 ft.

      **Threat** 20

      **Daño** 11d6

      **Bounty** varies

      It hoards bells.

      # Spells

      They are sung.

      ## Spark

      *3rd-level evocation*

      **Range:** Touch

      **Duration:** 1 hour

      A wick catches.

      ## Blaze

      *3rd-level evocation*

      **Range:** 60 feet

      **Duration:** 1 hour

      A barn catches.

      ## Hush

      *3rd-level illusion*

      **Range:** Touch

      **Duration:** 1 hour

      Nobody hears you.

      ## Glimmer

      *3rd-level evocation*

      **Range:** Self

      **Duration:** 1 hour

      You shine.

      # Weather

      Mood: grim, when the clouds are low.
    queries:
      mood:grim: Weather
      threat>=fog threat:1/4 wool: Bog Moth
    lists:
      speed:fly: [Bog Moth, Reed Wyrm]
      SPEED:Fly: [Bog Moth, Reed Wyrm]
      threat:2: [Mud Ox, Reed Wyrm]
      threat=2: [Mud Ox, Reed Wyrm]
      threat:1/4: [Bog Moth]
      threat:0.25: [Bog Moth]
      threat:¼: [Bog Moth]
      threat:1: []
      threat:2 speed:fly: [Reed Wyrm]
      threat:2 -speed:fly: [Mud Ox]
      armor-class>=19: [Elder Wyrm, Reed Wyrm]
      armor-class:>=19: [Elder Wyrm, Reed Wyrm]
      armor-class>19: [Elder Wyrm]
      armor-class<12: [Bog Moth]
      armor-class<=12 armor-class>-1: [Bog Moth, Mud Ox]
      armor-class:scales: [Reed Wyrm]
      bounty:1,500: [Reed Wyrm]
      bounty<1500: [Bog Moth, Mud Ox]
      bounty:sp: [Bog Moth]
      daño:1d6: [Mud Ox]
      dano:1d6: [Mud Ox]
      speed:"fly 60": [Reed Wyrm]
      speed:“fly 60”: [Reed Wyrm]
      tag:huge tag:beast: [Mud Ox]
      tag:"huge dragon": [Elder Wyrm, Reed Wyrm]
      tag:3rd-level tag:evocation: [Blaze, Glimmer, Spark]
      tag:drag: []
      in:spells: [Blaze, Glimmer, Hush, Spark]
      in:spell range:touch: [Hush, Spark]
      in:monsters -tag:huge: [Bog Moth]
      in:nowhere: []
      tag:beast fog: [Mud Ox]
      wyrm threat:2: [Reed Wyrm]
      tag:illusion wool: []

  Clauses:
    book: |
      # 5.3 Stacking

      Counters share a hex, as 5.32 limits.

      ## 5.3.2 Leaders

      A leader takes no room.

      ## 5.32 Limits

      Three counters fill a hex.

      ## 5.33 Overflow

      The rest are lost.
    queries:
      "5.32": 5.32 Limits
      rule 5.32: 5.32 Limits
      rule 5.3.2: 5.3.2 Leaders
      rule 5.3: 5.3 Stacking
