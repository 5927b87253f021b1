"""Function words. No list holds a word that could name a topic, such as "interest" or "system"."""

from functools import cache

_ENGLISH = """
    a an the this that these those each every either neither some any no none all both few many much more most less
    least several such other others another own same enough
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she her hers
    herself it its itself they them their theirs themselves one ones oneself
    someone somebody something somewhere somehow anyone anybody anything anywhere anyway everyone everybody everything
    everywhere nobody nothing nowhere
    who whom whose which what when where why how whoever whatever whichever whenever wherever however whereas whereby
    wherein whether
    about above across after against along alongside amid among amongst around as at before behind below beneath beside
    besides between beyond by despite down during except for from in inside into like near of off on onto out outside
    over per since than through throughout till to toward towards under underneath unlike until up upon versus via vs
    with within without
    and but or nor so yet if unless because although though while whilst once
    am is are was were be been being have has had having do does did doing done
    can cannot could may might must shall should will would ought
    get gets got getting gotten let lets
    not also again almost already always else even ever further furthermore hence here indeed instead just maybe
    meanwhile moreover never nevertheless nonetheless now often only otherwise perhaps quite rather really sometimes
    soon still then there thereafter thereby therefore therein thereof thus together too very well
    ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mightn't mustn't needn't shan't
    shouldn't wasn't weren't won't wouldn't i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's
    he'd he'll she's she'd she'll it's it'd it'll they're they've they'd they'll that's that'd that'll there's there'd
    there'll there're here's what's what're what'll what've who's who'd who'll who're who've where's when's why's how's
    let's could've should've would've might've must've y'all
    n't nt ll re ve em ain aren couldn didn doesn don hadn hasn haven isn mightn mustn needn shan shouldn wasn weren
    wouldn ca wo gon na wan ta
    im ive youre theyre dont doesnt didnt isnt wasnt arent couldnt wouldnt shouldnt thats whats
    um umm uh uhh uhm er erm ah oh ooh eh huh hm hmm mm mmm mhm yeah yep yup yes nah nope okay ok alright kay
    gonna wanna gotta kinda sorta dunno actually basically please
    e.g i.e etc mr mrs ms dr
"""

_LISTS = {
    "en": _ENGLISH,
    "da": """af alle alt anden andre at blev blive bliver da de dem den denne der deres det dette dig din disse dog du
        efter eller en end er et for fra ham han hans har havde have hende hendes her hos hun hvad hvem hvis hvor i ikke
        ind jeg jer jo kan kun kunne man mange med meget mellem men mig min mod ned noget nogle nu når og også om op os
        over på sig sin sine sit skal skulle som så sådan til ud under var ved vi vil ville vores være været øh""",
    "de": """aber alle allem allen aller alles als also am an andere anderen auch auf aus bei beim bin bis bist da dabei
        damit dann das dass daß dein dem den denen denn der deren des dessen dich die dies diese diesem diesen dieser
        dieses dir doch dort du durch ein eine einem einen einer eines einige er es etwa etwas euch für gegen gewesen
        habe haben hast hat hatte hatten hier hinter ich ihm ihn ihnen ihr ihre ihrem ihren ihrer im immer in ins ist ja
        jede jeder jedes jedoch jetzt kann kein keine können konnte mal man mehr mein meine mich mir mit muss müssen
        nach neben nein nicht nichts noch nun nur ob oder ohne schon sehr sein seine seinem seinen seiner seit selbst
        sich sie sind so soll sollte sondern sowie über um und uns unser unter viel viele vom von vor während war waren
        wäre warum was weil welche welcher wenn wer werden wie wieder will wir wird wo worden wurde wurden würde zu zum
        zur zwischen äh ähm z.b d.h bzw""",
    "es": """a al algo algunas algunos allí ante antes aquel aquella aquí así aunque bajo cada como cómo con contra cual
        cuál cuando cuándo de del desde después donde dónde durante e el él ella ellas ello ellos en entonces entre era
        eran eres es esa esas ese eso esos esta está estaba estaban están estar estas este esto estos estoy fue fueron
        ha haber había habían hacia han has hasta hay he hemos la las le les lo los más me mi mí mientras mis misma
        mismo mucho muchos muy nada ni no nos nosotros nuestra nuestro o os otra otras otro otros para pero poco por
        porque puede pueden pues que qué quien quién se sea según ser será si sí sido siendo sin sino sobre solo sólo
        somos son soy su sus también tan tanto te tener tenía ti tiene tienen toda todas todo todos tras tu tú tus un
        una unas uno unos usted ustedes y ya yo eh""",
    "fi": """ei eivät emme en ennen et että he heidän hän hänen ja jo joiden joka jonka jos jotka jälkeen kaikki kanssa
        koska kuin kuitenkin kuka kun me meidän mikä minun minä missä mitä mukaan mutta myös ne niiden niin noin nyt
        nämä ole olen oli olisi olivat olla ollut on ovat se sekä sen siinä siitä sinun sinä sitten sitä tai te tuo tämä
        tämän tässä vaan vai vaikka vain vielä voi yli""",
    "fr": """à ai ainsi alors après as au aucun aucune aussi autre autres aux avaient avait avant avec avez avoir avons
        beaucoup bien ça car ce ceci cela celle celles celui ces cet cette ceux chaque chez comme comment contre dans de
        déjà depuis des donc dont du elle elles en encore entre es est et étaient était été êtes être eu eux fut ici il
        ils je la là laquelle le lequel les leur leurs lors lorsque lui ma mais me même mêmes mes moi moins mon ne ni
        non nos notre nous on ont ou où oui par parce parmi pas pendant peu peut peuvent plus plusieurs pour pourquoi
        puis qu quand que quel quelle quelque quelques qui quoi rien sa sans se selon sera serait ses si soit sommes son
        sont sous suis sur ta te tes toi ton tous tout toute toutes très trop tu un une vers vos votre vous y euh
        ben""",
    "it": """a abbiamo ad agli ai al alcuni all alla alle allo allora altra altre altri altro anche ancora avere aveva
        avevano che chi ci ciò coi col come con contro così cui da dagli dai dal dall dalla dalle degli dei del dell
        della delle dello di dopo dove durante e è ed era erano essere fra fu furono già gli ha hai hanno ho i il in io
        la le lei li lo loro lui ma me mentre mi mia mio molto ne negli nei nel nell nella nelle nello noi non nostra
        nostro o ogni per perché però più poi può qua quale quali quando quanto quella quelle quelli quello questa
        queste questi questo qui quindi se sei senza si sì sia siamo solo sono sopra sotto sta stata stato su sua sue
        sugli sui sul sulla sulle suo suoi te ti tra tu tua tuo tutta tutte tutti tutto un una uno vi voi ehm""",
    "nl": """aan al alle alles als andere ben bij daar dan dat de deze die dit doen door dus een eens en er geen geweest
        haar had hadden heb hebben heeft hem hen het hier hij hoe hun iets ik in is ja je jij jullie kan kon kunnen maar
        me meer men met mij mijn moet moeten na naar nee niet niets nog nu of om omdat onder ons onze ook op over te
        tegen tijdens toch toen tot tussen u uit uw van veel voor waar want waren was wat we wel welke werd werden wie
        wij wil worden wordt zal ze zeer zelf zich zij zijn zo zoals zonder zou zullen eh""",
    "no": """alle andre at av bare ble bli blir blitt da de deg dem den denne der dere deres det dette din disse du
        eller en enn er et etter for fra før ha hadde ham han hans har henne hennes her hun hva hvem hvis hvor i ikke
        inn jeg kan kunne man mange med meg mellom men min mot mye ned noe noen nå når og også om opp oss over på seg
        selv sin sine sitt skal skulle slik som så til under ut uten var ved vi vil ville vår være vært å""",
    "pl": """a aby albo ale ani bardzo bez bo by być był była było były będzie co czy dla do gdy gdzie go i ich im ja
        jak jako je jego jej jest jeszcze jeśli już kiedy kto która które którego której który których lub ma mi między
        mnie może mu my na nad nas nie nich nim niż o od on ona one oni ono oraz po pod przed przez przy również się są
        ta tak także tam te tego tej ten też to tu ty tych tylko tym u w we więc wszystko wy z za ze że żeby""",
    "pt": """a à agora aí ainda além algo alguma algumas alguns ali antes ao aos apenas após aquela aquele aqui aquilo
        as às assim até cada com como contra da das de dela dele deles depois desde dessa desse desta deste do dos
        durante e é ela elas ele eles em embora enquanto então entre era eram essa essas esse esses esta está estão
        estar estas estava estavam este estes estou eu foi for foram fosse há havia isso isto já lá lhe lhes mais mas me
        menos mesma mesmo meu meus minha muita muitas muito muitos na nada não nas nem nessa nesse nesta neste no nos
        nós nossa nosso num numa o onde os ou outra outras outro outros para pela pelas pelo pelos pode podem pois por
        porém porque pra quais qual qualquer quando quanto que quem são se seja sem sendo ser será seria seu seus sido
        sim só sob sobre somos sou sua suas tal também tão te tem têm tendo tenho ter teve tinha tinham toda todas todo
        todos tu tudo um uma umas uns você vocês né tá""",
    "ru": """а без более будет будут бы был была были было быть в вам вас весь во вот все всё всех вы где да даже для до
        его ее её ей ему если есть еще ещё же за здесь и из или им их к как какой когда которая которого которой которые
        который которых кто ли между меня мне может можно мой мы на над нам нас не него нет ни них но ну о об однако он
        она они оно от очень перед по под после потому при про с свой своей своих себя со так также такой там те тем то
        того тоже только том тот тут ты у уже чем через что чтобы эта эти этих это этого этой этом этот я""",
    "sv": """alla allt andra att av bara blev bli blir de dem den denna deras dess dessa det detta dig din du där då
        efter eller en ett finns från för genom ha hade han hans har henne hennes hon honom hur här i inom inte jag ju
        kan kunde man med mellan men mer mig min mot mycket många ni nu när någon något några och också om oss på sedan
        sig sin sina sitt själv ska skulle som så till under upp ut utan vad var vara varit vem vi vid vilka vilken
        vilket vår än är även över""",
    "hi": """अपना अपनी अपने आप इन इस इसके उन उनके उस उसके एक और कर करना करने का कि किया किसी की कुछ के को कोई क्या गई गए
        गया जब जा जाता जो तक तथा तो था थी थे द्वारा नहीं ने पर भी में मैं यह या ये रहा रही रहे लिए लेकिन वह वे साथ से हम ही
        हुआ हुई हुए है हैं हो होता होती होने""",
    "zh": """的 了 是 在 和 也 就 都 而 及 与 或 我 你 他 她 它 我们 你们 他们 她们 它们 自己 这个 那个 这些
        那些 这样 那样 这是 一个 一些 什么 怎么 因为 所以 但是 如果 虽然 而且 或者 以及 然后 已经 可以 没有
        不是 就是 还是 都是 也是 的是 以后 时候 对于
        关于 由于 其中 必须 我們 他們 這個 這些 這樣 一個 什麼 因為 沒有 已經""",
}


@cache
def stop_words_of(language: str) -> frozenset[str]:
    """Return the folded function words of the language with this code; none, if it has no list."""
    return frozenset(_LISTS.get(language, "").split())
