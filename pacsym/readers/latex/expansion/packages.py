"""What LaTeX and widely used packages define, in the plainest TeX that prints the same."""

LATEX = r"""
\let\bgroup={ \let\egroup=} \let\repeat\fi \def\empty{} \def\@empty{}
\def\@firstofone#1{#1} \def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@gobble#1{} \def\@gobbletwo#1#2{}
\def\AtBeginDocument#1{#1} \def\texorpdfstring#1#2{#1} \def\mathchoice#1#2#3#4{#1} \def\delimsize{\middle}
\def\@namedef#1{\expandafter\def\csname#1\endcsname} \def\@nameuse#1{\csname#1\endcsname}
\def\loop#1\repeat{\def\iterate@{#1\relax\expandafter\iterate@\fi}\iterate@}
\newcount\count@ \newcount\@tempcnta \newcount\@ne \@ne=1 \newcount\z@
\NewDocumentCommand\newcounter{m o}{\IfNoValueT{#2}{\expandafter\newcount\csname c@#1\endcsname}}
\def\stepcounter#1{\addtocounter{#1}{1}} \let\refstepcounter\stepcounter \def\value#1{\csname c@#1\endcsname}
\def\arabic#1{\number\value{#1}} \def\alph#1{\@alph\value{#1}} \def\Alph#1{\@Alph\value{#1}}
\def\equation{\begin{equation}} \def\endequation{\end{equation}} \def\align{\begin{align}} \def\endalign{\end{align}}
\@namedef{align*}{\begin{align*}} \@namedef{endalign*}{\end{align*}}
\def\newboolean#1{\expandafter\newif\csname if#1\endcsname} \let\newbool\newboolean
\def\provideboolean#1{\@ifundefined{if#1}{\newboolean{#1}}{}} \let\providebool\provideboolean
\def\setboolean#1#2{\csname#1#2\endcsname} \let\setbool\setboolean
\def\booltrue#1{\setbool{#1}{true}} \def\boolfalse#1{\setbool{#1}{false}}
\def\newtoggle#1{\newbool{toggle@#1}} \def\providetoggle#1{\providebool{toggle@#1}}
\def\settoggle#1{\setbool{toggle@#1}}
\def\toggletrue#1{\booltrue{toggle@#1}} \def\togglefalse#1{\boolfalse{toggle@#1}}
\let\csdef\@namedef \let\csuse\@nameuse \def\csgdef{\global\csdef} \def\docsvlist{\forcsvlist\do}
\def\csedef#1{\expandafter\edef\csname#1\endcsname} \def\csxdef{\global\csedef}
\def\expandonce#1{\unexpanded\expandafter{#1}}
\NewDocumentEnvironment{restatable}{o m m b}{\csgdef{#3}{\@ifstar\relax\relax\begin{#2}#4\end{#2}}%
  \begin{#2}#4\end{#2}}{}
"""

_PHYSICS = r"""
\def\quantity{\@ifnextchar\bgroup\Bqty{\@ifnextchar|\qty@bars{\@ifnextchar(\qty@round{\@ifnextchar[\qty@square{}}}}}
\NewDocumentCommand\qty@bars{r||}{\left|#1\right|} \NewDocumentCommand\qty@round{r()}{\left(#1\right)}
\NewDocumentCommand\qty@square{r[]}{\left[#1\right]} \def\qty{\quantity}
\def\sized@#1#2#3{\NewDocumentCommand#1{s t\big t\Big t\bigg t\Bigg m}{\left#2##6\right#3}}
\sized@\pqty() \sized@\bqty[] \sized@\vqty|| \sized@\Bqty\{\} \sized@\abs|| \sized@\norm\|\| \let\absolutevalue\abs
\NewDocumentCommand\order{s m}{\mathcal{O}\left(#2\right)}
\NewDocumentCommand\vb{s m}{\mathbf{#2}} \NewDocumentCommand\va{s m}{\vec{\mathbf{#2}}}
\NewDocumentCommand\vu{s m}{\hat{\mathbf{#2}}} \let\vectorbold\vb \def\vdot{\cdot} \let\dotproduct\vdot
\def\grad{\nabla} \let\gradient\grad \def\laplacian{\nabla^2} \let\divisionsymbol\div \def\div{\divergence}
\DeclareMathOperator\tr{tr} \DeclareMathOperator\Tr{Tr} \DeclareMathOperator\rank{rank} \DeclareMathOperator\erf{erf}
\let\trace\tr \let\Trace\Tr
\NewDocumentCommand\dd{o g}{\,\mathrm{d}\IfValueT{#1}{^{#1}}\IfValueT{#2}{#2}} \let\differential\dd
\def\derivative@#1#2{\NewDocumentCommand#1{s o m g}{\IfValueTF{##4}%
  {\frac{#2\IfValueT{##2}{^{##2}}##3}{#2##4\IfValueT{##2}{^{##2}}}}%
  {\frac{#2\IfValueT{##2}{^{##2}}}{#2##3\IfValueT{##2}{^{##2}}}}\@ifnextchar\bgroup\mixedderivative{}}}
\derivative@\dv{\mathrm{d}} \derivative@\pdv\partial \let\derivative\dv \let\partialderivative\pdv
\NewDocumentCommand\ip{s m G{#2}}{\left\langle#2\middle|#3\right\rangle} \let\innerproduct\ip \let\braket\ip
\NewDocumentCommand\mqty{d() d[] d|| g}{\begin{pmatrix}\IfValueT{#1}{#1}\IfValueT{#2}{#2}\IfValueT{#3}{\det#3}%
  \IfValueT{#4}{#4}\end{pmatrix}} \def\divergence{\operatorname{div}}
\NewDocumentCommand\qq{s m}{\quad\text{#2}\quad} \let\qqtext\qq \def\qc{,\quad} \let\qcomma\qc
\forcsvlist{\def\word@#1{\csdef{q#1}{\qq{#1}}}\word@}{if,then,else,otherwise,unless,given,using,assume,since,let,for,%
  all,even,odd,integer,and,or,as,in}
"""
_COMMATH = r"""
\def\sized@#1#2#3{\newcommand#1[2][]{\left#2##2\right#3}}
\sized@\del() \sized@\sbr[] \sized@\cbr\{\} \sized@\set\{\} \sized@\abs|| \sized@\envert|| \sized@\norm\|\|
\sized@\enVert\|\| \sized@\intoo() \sized@\intcc[] \sized@\intoc(] \sized@\intco[)
\def\dif{\,\mathrm{d}}
\newcommand\od[3][]{\frac{\mathrm{d}\ifblank{#1}{}{^{#1}}#2}{\mathrm{d}#3\ifblank{#1}{}{^{#1}}}} \let\dod\od \let\tod\od
\newcommand\pd[3][]{\frac{\partial\ifblank{#1}{}{^{#1}}#2}{\partial#3\ifblank{#1}{}{^{#1}}}} \let\dpd\pd \let\tpd\pd
"""

PACKAGES = {
    "physics": _PHYSICS,
    "commath": _COMMATH,
    "braket": r"\def\set#1{\{#1\}} \let\Set\set \def\braket#1{\langle#1\rangle} \let\Braket\braket",
    "todonotes": r"\newcommand\todo[2][]{}",
    "beamer": r"""\NewDocumentCommand\uncover{d<> m}{#2} \let\visible\uncover \let\alert\uncover
                  \NewDocumentCommand\onslide{d<> G{}}{#2}""",
}
# Files of every TeX installation, which a project need not hold.
INSTALLED = frozenset({"glyphtounicode", "xy", "xypic", "epsf", "psfig", "amssym", "amssym.def", "pdfcolor"})
