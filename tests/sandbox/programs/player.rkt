#lang racket/base
;; A Santorini player that steps aside and builds behind it: racket player.rkt PORT.

(require json racket/list racket/match racket/string racket/tcp)

(define steps
  '(("N" "S" -1 0) ("E" "W" 0 1) ("S" "N" 1 0) ("W" "E" 0 -1)
    ("NE" "SW" -1 1) ("SE" "NW" 1 1) ("SW" "NE" 1 -1) ("NW" "SE" -1 -1)))
(define squares (cartesian-product (range 5) (range 5)))
(define color #f)

(define (cell board row column)
  (and (<= 0 row 4) (<= 0 column 4) (list-ref (list-ref board row) column)))

(define (move board)
  (for*/or ([square squares] [step steps])
    (match-define (list row column) square)
    (match-define (list forward back down right) step)
    (match* ((cell board row column) (cell board (+ row down) (+ column right)))
      [((list from worker) (? number? to))
       #:when (and (string-prefix? worker color) (<= to (min 3 (+ from 1))))
       (list worker (if (= to 3) (list forward) (list forward back)))]
      [(_ _) #f])))

(define (answer question)
  (match question
    [(list "Register") "racket"]
    [(list "Place" chosen board)
     (set! color chosen)
     (take (filter (lambda (square) (eqv? (apply cell board square) 0)) squares) 2)]
    [(list "Play" board) (or (move board) '())]
    [_ "OK"]))

(define port (string->number (vector-ref (current-command-line-arguments) 0)))
(define-values (in out) (tcp-connect "localhost" port))
(for ([question (in-port read-json in)])
  (write-json (answer question) out)
  (newline out)
  (flush-output out))
